// Runs a program in a real pseudo-terminal and reads its screen through a terminal emulator.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type IPty, spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

const KEYS: Record<string, string> = {
  enter: '\r',
  esc: '\x1b',
  space: ' ',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  pgup: '\x1b[5~',
  pgdn: '\x1b[6~',
  'ctrl+c': '\x03',
  'ctrl+s': '\x13',
  'ctrl+u': '\x15',
};

/** Keys by name (`enter`, `ctrl+c`), and anything else as it is. */
export const typed = (keys: readonly string[]) => keys.map((key) => KEYS[key] ?? key).join('');

/** The line of the list that the explorer's cursor is on, without the frame and the pane beside it. */
export function cursorLine(lines: readonly string[]): string {
  return (lines.find((line) => /^│?›/.test(line)) ?? '').replace(/^│(.*?) *[│┃].*/, '$1');
}

const PATIENCE_MS = 60_000;

export type TerminalOptions = {
  readonly cwd?: string;
  readonly columns?: number;
  readonly rows?: number;
  /** Per-user state is kept here. By default a fresh folder, removed at the end. */
  readonly home?: string;
  readonly env?: Record<string, string | undefined>;
  /** What runs the arguments: Node on the built CLI by default. */
  readonly command?: readonly [string, ...string[]];
};

type Condition = string | RegExp | ((screen: string) => boolean);

const holds = (condition: Condition, screen: string) =>
  typeof condition === 'function'
    ? condition(screen)
    : typeof condition === 'string'
      ? screen.includes(condition)
      : condition.test(screen);

export class TerminalSession {
  /** Everything the program has written, escape sequences included. */
  output = '';
  /** When the last of it arrived, by `performance.now()`. The emulator shows it a moment later. */
  outputAt = 0;
  /** The exit status, once all output has reached the screen. */
  readonly exited: Promise<number>;
  readonly emulator: InstanceType<typeof xterm.Terminal>;
  readonly #pty: IPty;
  readonly #watchers = new Set<() => void>();
  #running = true;

  constructor(args: readonly string[], options: TerminalOptions = {}) {
    const { columns: cols = 80, rows = 24 } = options;
    const home = options.home ?? mkdtempSync(join(tmpdir(), 'driftscope-home-'));
    const [file, ...leading] = options.command ?? [process.execPath, CLI];
    // With no display named, copying never reaches the clipboard of whoever runs this on Linux.
    const env = {
      PATH: process.env.PATH,
      LANG: 'C.UTF-8',
      HOME: home,
      XDG_CONFIG_HOME: join(home, 'config'),
      XDG_CACHE_HOME: join(home, 'cache'),
      XDG_STATE_HOME: join(home, 'state'),
      AWS_EC2_METADATA_DISABLED: 'true',
      ...options.env,
    };
    this.emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true });
    this.#pty = spawn(file, [...leading, ...args], {
      name: 'xterm-256color',
      cols,
      rows,
      cwd: options.cwd ?? home,
      env,
    });
    this.#pty.onData((data) => {
      this.output += data;
      this.outputAt = performance.now();
      this.emulator.write(data, () => this.#notify());
    });
    this.exited = new Promise((resolve) =>
      this.#pty.onExit(({ exitCode, signal }) =>
        this.emulator.write('', () => {
          this.#running = false;
          if (options.home === undefined) rmSync(home, { recursive: true, force: true });
          this.#notify();
          resolve(signal ? 128 + signal : exitCode);
        }),
      ),
    );
  }

  get lines(): string[] {
    const { active } = this.emulator.buffer;
    return Array.from(
      { length: this.emulator.rows },
      (_, row) =>
        active
          .getLine(active.viewportY + row)
          ?.translateToString()
          .trimEnd() ?? '',
    );
  }

  get screen(): string {
    return this.lines.join('\n');
  }

  get selected(): string {
    return cursorLine(this.lines);
  }

  press(...keys: readonly string[]): void {
    this.#pty.write(typed(keys));
  }

  /** Resolves with the screen once a whole frame meets every condition. */
  waitFor(...conditions: readonly Condition[]): Promise<string> {
    return new Promise((resolve, reject) => {
      const settle = (outcome: () => void) => {
        clearTimeout(timer);
        this.#watchers.delete(check);
        outcome();
      };
      const fail = (why: string) =>
        settle(() => reject(new Error(`${why} waiting for ${conditions.join(' and ')}:\n${this.screen}`)));
      const check = () => {
        const { screen } = this;
        const whole = !this.emulator.modes.synchronizedOutputMode;
        if (whole && conditions.every((condition) => holds(condition, screen))) settle(() => resolve(screen));
        else if (!this.#running) fail('The program ended while');
      };
      const timer = setTimeout(() => fail('Gave up'), PATIENCE_MS);
      this.#watchers.add(check);
      check();
    });
  }

  resize(columns: number, rows: number): void {
    this.emulator.resize(columns, rows);
    this.#pty.resize(columns, rows);
  }

  signal(name: string): void {
    if (this.#running) this.#pty.kill(name);
  }

  /** Ends the program if it still runs. */
  async close(): Promise<void> {
    this.signal('SIGKILL');
    await this.exited;
  }

  #notify(): void {
    for (const watcher of this.#watchers) watcher();
  }
}
