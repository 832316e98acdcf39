import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { runCli, scratch } from './cli.ts';

/** A filter that holds a query up until it is cancelled, if SLOW is set to this. */
export const SLOW = { SLOW: 'sleep_ms(600000 + id) IS NULL' };
// biome-ignore lint/suspicious/noTemplateCurlyInString: a variable of the config
export const MAYBE_SLOW = 'where: "${SLOW:-true}"';

/** `rows` rows of id, amount, note and day, with the amount wrong in the first `wrong`. */
export function csv(wrong = 0, rows = 100) {
  const line = (id: number) => `${id},${id * 10 + (id <= wrong ? 1 : 0)},note ${id % 7},2026-01-${10 + (id % 10)}\n`;
  return `id,amount,note,day\n${Array.from({ length: rows }, (_, index) => line(index + 1)).join('')}`;
}

/** A folder with a config and both sides. Each table is `[settings, the new side's text]`. */
export function gateProject(tables: Record<string, [string, string?]>, rest = '') {
  const entries = Object.entries(tables);
  const cwd = scratch({
    'driftscope.yml': `version: 1
environments:
  local:
    old: { type: files, path: old }
    new: { type: files, path: new }
${rest}
tables: # by tier
${entries.map(([name, [settings]]) => `  ${name}: { ${settings} }\n`).join('')}`,
    ...Object.fromEntries(entries.map(([name]) => [`old/${name}.csv`, csv()])),
    ...Object.fromEntries(entries.map(([name, [, text = csv()]]) => [`new/${name}.csv`, text])),
  });
  return {
    cwd,
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    write: (name: string, text: string) => writeFileSync(join(cwd, name), text),
    runFolders: () =>
      readdirSync(join(cwd, '.driftscope/runs'))
        .sort()
        .map((id) => join(cwd, '.driftscope/runs', id)),
    run: (args: string[] = [], env = {}) => jsonCli(['run', ...args], { cwd, env }),
  };
}

/** Runs the CLI for a JSON report, and adds its tables and their statuses by name. */
export async function jsonCli(args: string[], options: Parameters<typeof runCli>[1]) {
  const result = await runCli([...args, '--format', 'json'], options);
  const list = result.stdout ? JSON.parse(result.stdout).tables : [];
  const tables = Object.fromEntries(list.map((table) => [table.name, table]));
  return { ...result, tables, statuses: Object.fromEntries(list.map(({ name, status }) => [name, status])) };
}

export function untilSaid({ output }: { output: { stderr: string } }, text: string | RegExp) {
  return vi.waitFor(() => expect(output.stderr).toMatch(text), { timeout: 100_000, interval: 20 });
}
