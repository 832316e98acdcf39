import { isCancel, select, text } from '@clack/prompts';
import type { Choice } from '../../adapters/settings.ts';
import { printable } from '../../model/format.ts';

/** The user left a question with Esc or Ctrl+C. */
export class Cancelled extends Error {}

export interface Asker {
  choose<T>(message: string, choices: readonly Choice<T>[], initial?: T): Promise<T>;
  /** With `otherwise`, which says what then applies, the answer may be left empty. */
  write(message: string, initial: string | undefined, otherwise: string | undefined): Promise<string | undefined>;
}

function answered<T>(answer: T | symbol): T {
  if (isCancel(answer)) throw new Cancelled();
  return answer as T;
}

/** Gives nothing where there is no terminal to ask in. */
export function terminalAsker(signal: AbortSignal): Asker | undefined {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const shared = { output: process.stderr, signal };
  return {
    async choose<T>(message: string, choices: readonly Choice<T>[], initial?: T) {
      const options = choices.map(({ label, hint }, value) => ({
        value,
        label: printable(label),
        hint: hint && printable(hint),
      }));
      const initialValue = Math.max(
        0,
        choices.findIndex(({ value }) => value === initial),
      );
      return (choices[answered<number>(await select({ ...shared, message, options, initialValue }))] as Choice<T>)
        .value;
    },
    async write(message, initialValue, otherwise) {
      const answer = await text({
        ...shared,
        message: otherwise ? `${message} (empty for ${otherwise})` : message,
        initialValue,
        validate: (value) => (value?.trim() || otherwise ? undefined : 'This one needs an answer.'),
      });
      return answered<string | undefined>(answer)?.trim() || undefined;
    },
  };
}
