// From a key press until the terminal has received the whole frame that shows it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { TerminalSession } from '../test/support/terminal.ts';
import { columnsOf, tall, wide } from './data.ts';
import { pathsOf, projectOf } from './interfaces.ts';
import { heading, median, row } from './measure.ts';

const SIZES = [
  { columns: 80, rows: 24 },
  { columns: 160, rows: 48 },
];
const PRESSES = 200;
/** About a held key's rate, and uneven, so that presses do not fall in step with the explorer's own frames. */
const pauseAfter = (press: number) => 30 + ((press * 37) % 170);

type Case = {
  readonly open: (size: object) => Promise<TerminalSession>;
  /** One way and back. */
  readonly keys?: string;
  /** Presses count only while this holds. The case is opened again until there are enough. */
  readonly during?: (screen: string) => boolean;
};

async function opened(args: string[], options: object, ready: string | RegExp): Promise<TerminalSession> {
  const terminal = new TerminalSession(args, options);
  await terminal.waitFor(ready);
  return terminal;
}

const CASES: Record<string, Case> = {
  '157 columns, compared': {
    async open(size) {
      const shape = wide(100_000);
      return opened([...(await pathsOf(shape, 'drift')), '--key', columnsOf(shape).keys.join()], size, 'FAIL');
    },
  },
  '5,000 tables running': {
    async open(size) {
      const cwd = await projectOf(5000);
      rmSync(join(cwd, '.driftscope'), { recursive: true, force: true });
      const terminal = await opened([], { cwd, ...size }, 'enter compare');
      terminal.press('a');
      // Among the tables that have passed, which keep their order.
      await terminal.waitFor(/\d{3} PASS/);
      terminal.press('G');
      await terminal.waitFor(/›.*PASS/);
      return terminal;
    },
    keys: 'kj',
    during: (screen) => screen.includes('without a verdict'),
  },
  '2,000 columns streaming': {
    async open(size) {
      const shape = { ...tall(100_000), name: 'columns-2000', measures: 1995 };
      return opened([...(await pathsOf(shape, 'agree')), '--key', 'doc,pos'], size, '✓ equal');
    },
    during: (screen) => !screen.includes('PASS'),
  },
};

async function milliseconds({ open, keys = 'jk', during = () => true }: Case, size: object): Promise<number[]> {
  const times: number[] = [];
  while (times.length < PRESSES) {
    const terminal = await open(size);
    const name = () => terminal.selected.split(' ')[1];
    for (let press = 0; times.length < PRESSES && during(terminal.screen); press++) {
      const before = name();
      const started = performance.now();
      // Far enough that the list scrolls, at either size.
      terminal.press(keys[Math.floor(press / 60) % 2]);
      await terminal.waitFor(() => name() !== before);
      times.push(terminal.outputAt - started);
      await pause(pauseAfter(press));
    }
    await terminal.close();
  }
  return times;
}

export async function benchKeys(): Promise<void> {
  heading('Key press', 'Terminal', 'Median', '95th percentile');
  for (const [name, each] of Object.entries(CASES)) {
    for (const size of SIZES) {
      const times = await milliseconds(each, size);
      const slow = times.toSorted((a, b) => a - b)[Math.floor(0.95 * times.length)];
      row(name, `${size.columns}x${size.rows}`, `${median(times).toFixed(0)} ms`, `${slow.toFixed(0)} ms`);
    }
  }
}
