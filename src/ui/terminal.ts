import { isatty } from 'node:tty';
import escapes from 'ansi-escapes';
import { type KeyPress, keyReader } from './keyboard.ts';

export type Size = { readonly width: number; readonly height: number };

// With wrapping off, a terminal that draws an emoji wider than expected spoils one line and not the frame.
const ENTER = `${escapes.enterAlternativeScreen}${escapes.cursorHide}\x1b[?7l`;
const LEAVE = `\x1b[?7h${escapes.cursorShow}${escapes.exitAlternativeScreen}`;

type Listeners = {
  readonly onKey: (key: KeyPress) => void;
  readonly onResize: () => void;
  /** The terminal has gone away. */
  readonly onClose: () => void;
};

/** The whole screen and the keyboard, between `enter` and `leave`. */
export class Terminal {
  #painted: readonly string[] = [];
  #entered = false;
  #stopListening = () => {};

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  enter(): void {
    this.#take();
    process.on('exit', this.leave);
  }

  /** Keys that were typed since `enter` are not lost. */
  listen({ onKey, onResize, onClose }: Listeners): void {
    const onTyped = keyReader(onKey);
    const repaint = () => {
      this.#painted = [];
      onResize();
    };
    process.stdin.setEncoding('utf8').on('data', onTyped).on('end', onClose).on('error', onClose).resume();
    process.stdout.on('resize', repaint);
    this.#stopListening = () => {
      process.stdin.off('data', onTyped).off('end', onClose).off('error', onClose).pause();
      process.stdout.off('resize', repaint);
    };
  }

  readonly leave = (): void => {
    process.off('exit', this.leave);
    this.#release();
    this.#stopListening();
  };

  /** Rewrites only the lines that changed, so nothing flickers. */
  paint(lines: readonly string[]): void {
    if (!this.#entered) return;
    const wanted = Array.from({ length: this.size.height }, (_, row) => lines[row] ?? '');
    const changes = wanted.map((line, row) =>
      line === this.#painted[row] ? '' : `${escapes.cursorTo(0, row)}${escapes.eraseLine}${line}`,
    );
    this.#painted = wanted;
    if (changes.some(Boolean)) process.stdout.write(escapes.synchronizedOutput(changes.join('')));
  }

  suspend(): void {
    if (process.platform === 'win32') return;
    this.#release();
    // The whole process group stops, as the shell expects. The call returns when it is continued.
    process.kill(0, 'SIGTSTP');
    this.#take();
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

  #take(): void {
    this.#entered = true;
    this.#painted = [];
    process.stdin.setRawMode(true);
    process.stdout.write(ENTER);
  }

  #release(): void {
    if (!this.#entered) return;
    this.#entered = false;
    // A terminal that has hung up has no modes to restore, and trying is an error.
    if (!isatty(process.stdin.fd)) return;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false);
  }
}
