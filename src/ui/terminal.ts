import escapes from 'ansi-escapes';
import { type KeyPress, keyReader } from './keyboard.ts';

export type Size = { readonly width: number; readonly height: number };

// With wrapping off, a terminal that draws an emoji wider than expected spoils one line and not the frame.
const ENTER = `${escapes.enterAlternativeScreen}${escapes.cursorHide}\x1b[?7l`;
const LEAVE = `\x1b[?7h${escapes.cursorShow}${escapes.exitAlternativeScreen}`;

/** The whole screen and the keyboard, between `enter` and `leave`. */
export class Terminal {
  #painted: string[] = [];
  #entered = false;
  readonly #onTyped: (typed: string) => void;
  readonly #onResize: () => void;

  constructor(listeners: { readonly onKey: (key: KeyPress) => void; readonly onResize: () => void }) {
    this.#onTyped = keyReader(listeners.onKey);
    this.#onResize = () => {
      this.#painted = [];
      listeners.onResize();
    };
  }

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  enter(): void {
    this.#entered = true;
    this.#painted = [];
    process.stdin.setRawMode(true).setEncoding('utf8').on('data', this.#onTyped).resume();
    process.stdout.on('resize', this.#onResize).write(ENTER);
    process.on('exit', this.leave);
  }

  readonly leave = (): void => {
    if (!this.#entered) return;
    this.#entered = false;
    process.off('exit', this.leave);
    process.stdout.off('resize', this.#onResize).write(LEAVE);
    process.stdin.off('data', this.#onTyped).setRawMode(false).pause();
  };

  /** Rewrites only the lines that changed, so nothing flickers. */
  paint(frame: string): void {
    if (!this.#entered) return;
    const lines = frame.split('\n');
    const wanted = Array.from({ length: this.size.height }, (_, row) => lines[row] ?? '');
    const changes = wanted.map((line, row) =>
      line === this.#painted[row] ? '' : `${escapes.cursorTo(0, row)}${escapes.eraseLine}${line}`,
    );
    this.#painted = wanted;
    if (changes.some(Boolean)) process.stdout.write(escapes.synchronizedOutput(changes.join('')));
  }

  suspend(): void {
    if (process.platform === 'win32') return;
    this.leave();
    // The whole process group stops, as the shell expects. The call returns when it is continued.
    process.kill(0, 'SIGTSTP');
    this.enter();
    this.#onResize();
  }

  /** Says which clipboard took the text: without a native one, the terminal is asked (OSC 52). */
  async copy(text: string): Promise<'system' | 'terminal'> {
    const { writeText } = await import('tinyclip');
    try {
      await writeText(text);
      return 'system';
    } catch {
      process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
      return 'terminal';
    }
  }
}
