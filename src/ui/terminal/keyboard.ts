import { emitKeypressEvents, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';

/** `name` is spelled as in the key table; `text` is what the key types, if anything. */
export type KeyPress = { readonly name: string; readonly text?: string };

const ESC = '\x1b';
const LONE_ESC = new RegExp(`(${ESC})(?![[O])`);
const KEY_NAMES: Record<string, string> = { return: 'enter', pageup: 'pgup', pagedown: 'pgdn' };
const REST_OF_SEQUENCE_MS = 20;

function pressOf({ name = '', sequence = '', ctrl }: Key): KeyPress {
  if (ctrl) return { name: `ctrl+${name}` };
  if (/^\P{Cc}$/u.test(sequence)) return { name: name === 'space' ? name : sequence, text: sequence };
  return { name: KEY_NAMES[name] ?? name };
}

/**
 * Turns typed text into key presses, however many arrive at once. Node names the keys, but would read Esc and the key
 * after it as one when they come close together, as they do over SSH.
 */
export function keyReader(onKey: (key: KeyPress) => void): (typed: string) => void {
  const decoder = new PassThrough();
  emitKeypressEvents(decoder);
  decoder.on('keypress', (_text, key: Key) => onKey(pressOf(key)));
  const decode = (text: string) => {
    for (const piece of text.split(LONE_ESC)) {
      if (piece === ESC) onKey({ name: 'esc' });
      else decoder.emit('data', piece);
    }
  };

  let held: NodeJS.Timeout | undefined;
  return (typed) => {
    const text = held ? ESC + typed : typed;
    clearTimeout(held);
    held = undefined;
    if (!text.endsWith(ESC)) return decode(text);
    decode(text.slice(0, -1));
    held = setTimeout(() => {
      held = undefined;
      decode(ESC);
    }, REST_OF_SEQUENCE_MS);
  };
}
