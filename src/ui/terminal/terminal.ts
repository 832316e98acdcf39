import { Writable } from 'node:stream';
import { isatty } from 'node:tty';
import escapes from 'ansi-escapes';
import { createStore, type StoreApi } from 'zustand/vanilla';
import { type KeyPress, keyReader } from './keyboard.ts';

export type Size = { readonly width: number; readonly height: number };

type Listeners = {
  readonly onKey: (key: KeyPress) => void;
  /** The terminal has gone away. */
  readonly onClose: () => void;
};

/** What the explorer needs of a terminal. */
export interface Terminal {
  readonly size: StoreApi<Size>;
  /** Shows a whole frame. */
  paint(frame: string): void;
  listen(listeners: Listeners): void;
  /** Gives the screen and the keyboard to another program while it runs. */
  lend(use: () => Promise<void>): Promise<void>;
  suspend(): void;
  /** Says which clipboard took the text. */
  copy(text: string): Promise<'system' | 'terminal'>;
}

/** Ink's stdout. In its debug mode, Ink writes each frame whole and moves no cursor. */
export function frameStream(terminal: Terminal): NodeJS.WriteStream {
  const stream = new Writable({
    decodeStrings: false,
    write(frame: string, _encoding, done) {
      terminal.paint(frame);
      done();
    },
  });
  return Object.defineProperty(stream, 'columns', { get: () => terminal.size.getState().width }) as NodeJS.WriteStream;
}

// With wrapping off, a terminal that draws an emoji wider than expected spoils one line and not the frame.
const ENTER = `${escapes.enterAlternativeScreen}${escapes.cursorHide}\x1b[?7l`;
const LEAVE = `\x1b[?7h${escapes.cursorShow}${escapes.exitAlternativeScreen}`;

const currentSize = (): Size => ({ width: process.stdout.columns || 80, height: process.stdout.rows || 24 });

/** The process's own screen and keyboard, between `enter` and `leave`. */
export class ProcessTerminal implements Terminal {
  readonly size = createStore(currentSize);
  #frame = '';
  #painted: readonly string[] = [];
  #state: 'taken' | 'lent' | 'left' = 'left';
  #stopListening = () => {};

  enter(): void {
    this.#take();
    process.on('exit', this.leave);
    process.stdout.on('resize', this.#resized);
  }

  /** Keys that were typed since `enter` are not lost. */
  listen({ onKey, onClose }: Listeners): void {
    const onTyped = keyReader(onKey);
    process.stdin.setEncoding('utf8').on('data', onTyped).on('end', onClose).on('error', onClose).resume();
    this.#stopListening = () => process.stdin.off('data', onTyped).off('end', onClose).off('error', onClose).pause();
  }

  readonly leave = (): void => {
    process.off('exit', this.leave);
    process.stdout.off('resize', this.#resized);
    this.#release('left');
    this.#stopListening();
  };

  /** Rewrites only the lines that changed. Ink 6 would clear a full screen on every frame, which flickers. */
  paint(frame: string): void {
    this.#frame = frame;
    if (this.#state !== 'taken') return;
    const lines = frame.split('\n');
    const wanted = Array.from({ length: this.size.getState().height }, (_, row) => lines[row] ?? '');
    const changes = wanted.map((line, row) =>
      line === this.#painted[row] ? '' : `${escapes.cursorTo(0, row)}${escapes.eraseLine}${line}`,
    );
    this.#painted = wanted;
    if (changes.some(Boolean)) process.stdout.write(escapes.synchronizedOutput(changes.join('')));
  }

  async lend(use: () => Promise<void>): Promise<void> {
    process.stdin.pause();
    this.#release('lent');
    // Ctrl+C reaches both programs, and is meant for the other.
    const listeners = process.listeners('SIGINT');
    const ignore = () => {};
    process.on('SIGINT', ignore);
    for (const listener of listeners) process.off('SIGINT', listener);
    try {
      await use();
    } finally {
      for (const listener of listeners) process.on('SIGINT', listener);
      process.off('SIGINT', ignore);
      if (this.#state === 'lent') {
        this.#take();
        process.stdin.resume();
      }
    }
  }

  suspend(): void {
    if (process.platform === 'win32') return;
    this.#release('lent');
    // The whole process group stops, as the shell expects. The call returns when it is continued.
    process.kill(0, 'SIGTSTP');
    this.#take();
    // A stopped process is not told of a resize.
    process.kill(process.pid, 'SIGWINCH');
  }

  /** Without a native clipboard, the terminal is asked (OSC 52). */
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

  readonly #resized = (): void => {
    this.#painted = [];
    this.size.setState(currentSize());
    // React draws first. If it has nothing new, the terminal has still lost what it showed.
    setImmediate(() => this.paint(this.#frame));
  };

  #take(): void {
    this.#state = 'taken';
    process.stdin.setRawMode(true);
    process.stdout.write(ENTER);
    this.#painted = [];
    if (this.#frame) this.paint(this.#frame);
  }

  #release(state: 'lent' | 'left'): void {
    const taken = this.#state === 'taken';
    this.#state = state;
    // A terminal that has hung up has no modes to restore, and trying is an error.
    if (!taken || !isatty(process.stdin.fd)) return;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false);
  }
}
