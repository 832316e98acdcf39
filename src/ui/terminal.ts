import { emitKeypressEvents, type Interface, type Key } from 'node:readline';
import escapes from 'ansi-escapes';

export type Size = { readonly width: number; readonly height: number };

/** `name` is spelled as in the key table; `text` is what the key types, if anything. */
export type KeyPress = { readonly name: string; readonly text?: string };

const KEY_NAMES: Record<string, string> = { return: 'enter', escape: 'esc', pageup: 'pgup', pagedown: 'pgdn' };
const ESCAPE_WAIT_MS = 20;

// With wrapping off, a terminal that draws an emoji wider than expected spoils one line and not the frame.
const ENTER = `${escapes.enterAlternativeScreen}${escapes.cursorHide}\x1b[?7l`;
const LEAVE = `\x1b[?7h${escapes.cursorShow}${escapes.exitAlternativeScreen}`;

function pressesOf({ name = '', sequence = '', ctrl, meta }: Key): KeyPress[] {
  // Esc and the key after it arrive as one when they come fast, as they do over SSH.
  const escaped = meta && name !== 'escape' && !/^.[[O]./s.test(sequence);
  if (name === 'escape') return [...sequence].map(() => ({ name: 'esc' }));
  if (escaped) {
    const rest = sequence.replaceAll('\x1b', '');
    const count = sequence.length - rest.length - (rest.length > 2 ? 1 : 0);
    return [...Array.from({ length: count }, () => ({ name: 'esc' })), ...pressesOf({ name, sequence: rest, ctrl })];
  }
  if (ctrl) return [{ name: `ctrl+${name}` }];
  if (/^\P{Cc}$/u.test(sequence)) return [{ name: name === 'space' ? name : sequence, text: sequence }];
  return [{ name: KEY_NAMES[name] ?? name }];
}

/** The whole screen and the keyboard, between `enter` and `leave`. */
export class Terminal {
  #painted: string[] = [];
  #entered = false;
  readonly #onKeypress: (text: string | undefined, key: Key) => void;
  readonly #onResize: () => void;

  constructor(listeners: { readonly onKey: (key: KeyPress) => void; readonly onResize: () => void }) {
    this.#onKeypress = (_text, key) => pressesOf(key).forEach(listeners.onKey);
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
    emitKeypressEvents(process.stdin, { escapeCodeTimeout: ESCAPE_WAIT_MS } as unknown as Interface);
    process.stdin.setRawMode(true).on('keypress', this.#onKeypress).resume();
    process.stdout.on('resize', this.#onResize).write(ENTER);
    process.on('exit', this.leave);
  }

  readonly leave = (): void => {
    if (!this.#entered) return;
    this.#entered = false;
    process.off('exit', this.leave);
    process.stdout.off('resize', this.#onResize).write(LEAVE);
    process.stdin.off('keypress', this.#onKeypress).setRawMode(false).pause();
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
