import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import stringWidth from 'string-width';
import { expect, onTestFinished } from 'vitest';
import { scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';
import { type TerminalOptions, TerminalSession } from '../support/terminal.ts';

export function explorer(args: string[], options: TerminalOptions = {}) {
  const terminal = new TerminalSession(args, { home: scratch(), ...options });
  onTestFinished(() => terminal.close());
  return terminal;
}

export const ORDERS = `SELECT i AS id, i % 7 AS line, i // 7 AS batch, ['Paris', 'Lille', 'Nice', 'Metz', 'Lyon'][1 + i % 5] AS office,
  DATE '2026-01-01' + (i % 59)::INT AS day, (100 + i % 97)::DOUBLE AS price, 'secret-' || i % 900 AS note FROM range(2000) t(i)`;
export const DRIFTED = `SELECT * REPLACE (CASE office WHEN 'Lyon' THEN price * 1.25 ELSE price END AS price) FROM (${ORDERS})`;

export const CONFIG = `# the team's checks
version: 1
environments:
  local:
    old: { type: files, path: old }
    new: { type: files, path: new }
  mirror:
    old: { type: files, path: old }
    new: { type: files, path: old }
tables:
  orders: { tier: 1, date_col: day, composite_key: [id] } # the big one
  clean: { tier: 1, composite_key: [id] }
  phantoms: { tier: 2, composite_key: [id] }
`;

/** A project in which one table drifts in Lyon, one is clean, one has extra rows, one has no key and one was left behind. */
export async function shop(config = CONFIG) {
  const cwd = scratch({ 'driftscope.yml': config });
  const tables = {
    orders: [ORDERS, DRIFTED],
    clean: [ORDERS, ORDERS],
    phantoms: [`${ORDERS} WHERE i < 1950`, `${ORDERS} WHERE i >= 3`],
    unpinned: [ORDERS, ORDERS],
  };
  for (const [name, [before, after]] of Object.entries(tables)) {
    await writeParquet(join(cwd, 'old', `${name}.parquet`), before);
    await writeParquet(join(cwd, 'new', `${name}.parquet`), after);
  }
  await writeParquet(join(cwd, 'old', 'left_behind.parquet'), 'SELECT 1 AS id');
  return cwd;
}

/** Puts the cursor on the line that a filter leaves. */
export async function goTo(terminal: TerminalSession, name: string) {
  await terminal.waitFor('/ filter');
  terminal.press('/', 'ctrl+u', name, 'enter');
  await terminal.waitFor(() => terminal.selected.includes(name), `filter: ${name}`);
}

export async function openTable(terminal: TerminalSession, name: string, outcome: string | RegExp = /PASS|FAIL/) {
  await terminal.waitFor('enter compare');
  await goTo(terminal, name);
  terminal.press('enter');
  return terminal.waitFor(`> ${name}`, outcome);
}

/** The explorer on a project whose new side behaves like a warehouse, and does what the test tells it to. */
export function onWarehouse(cwd: string, options: TerminalOptions = {}) {
  const program = fileURLToPath(new URL('warehouse.ts', import.meta.url));
  const orders = scratch();
  const tell = (order: 'hold' | 'fail' | 'crash', pattern = '') => writeFileSync(join(orders, order), pattern);
  const withdraw = (order: 'hold' | 'fail') => rmSync(join(orders, order));
  const journal = (word: string) => {
    const path = join(orders, 'journal');
    return existsSync(path) ? readFileSync(path, 'utf8').split(word).length - 1 : 0;
  };
  const env = {
    TSX_TSCONFIG_PATH: fileURLToPath(new URL('../../tsconfig.json', import.meta.url)),
    NODE_ENV: 'production',
  };
  const tsx = fileURLToPath(new URL('../../node_modules/tsx/dist/loader.mjs', import.meta.url));
  const terminal = explorer([orders], { cwd, env, command: [process.execPath, '--import', tsx, program], ...options });
  return { terminal, tell, withdraw, journal };
}

export function expectRestored({ emulator, output }: TerminalSession) {
  expect(output).toContain('\x1b[?1049h');
  expect(emulator.buffer.active.type).toBe('normal');
  expect(emulator.modes.wraparoundMode).toBe(true);
  expect(output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(output.lastIndexOf('\x1b[?25l'));
}

/** Every line that was drawn lies within the terminal, and nothing scrolled or cleared the screen. */
export function expectFits({ emulator, output }: TerminalSession) {
  const frames = output
    .split('\x1b[?2026h')
    .slice(1)
    .map((rest) => rest.split('\x1b[?2026l')[0]);
  expect(frames.length).toBeGreaterThan(0);
  for (const frame of frames) {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are what is under test
    const pieces = frame.split(/\x1b\[(\d+);1H\x1b\[2K/).slice(1);
    for (let index = 0; index < pieces.length; index += 2) {
      // biome-ignore lint/suspicious/noControlCharactersInRegex: as above
      const line = pieces[index + 1].replace(/\x1b\[[\d;]*m/g, '');
      expect(Number(pieces[index])).toBeLessThanOrEqual(emulator.rows);
      expect(line).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
      expect(stringWidth(line), line).toBeLessThanOrEqual(emulator.cols);
    }
  }
}

/** Where on its line some text starts, in cells. */
export function cellOf(line: string, text: string) {
  return stringWidth(line.slice(0, line.indexOf(text)));
}

/** The text last handed to the terminal's clipboard. */
export function copied({ output }: TerminalSession) {
  return Buffer.from(output.split(']52;c;').at(-1)?.split('\x07')[0] ?? '', 'base64').toString();
}
