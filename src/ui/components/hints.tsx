import { isDeepStrictEqual } from 'node:util';
import { memo } from 'react';
import { useRoom } from '../hooks/use-room.ts';
import { type Command, keyOf, type Offer } from '../keys.ts';
import { Joined, Line, Span } from './text.tsx';

export type Hint = { readonly key: string; readonly label: string; readonly kept?: boolean };

const LAST_TO_GO: readonly Command[] = ['save', 'back', 'help', 'quit'];
const GAP = '  ';

export function hintsOf(offers: readonly Offer[]): Hint[] {
  return offers.flatMap(({ command, label }) =>
    label ? { key: keyOf(command), label, kept: LAST_TO_GO.includes(command) } : [],
  );
}

function inLines(hints: readonly Hint[], width: number): Hint[][] {
  const lines: Hint[][] = [];
  for (const hint of hints) {
    const longer = [...(lines.at(-1) ?? []), hint];
    const fits = longer.map(({ key, label }) => `${key} ${label}`).join(GAP).length <= width;
    if (lines.length > 0 && fits) lines[lines.length - 1] = longer;
    else lines.push([hint]);
  }
  return lines;
}

/** As many hints as fit in its room. The help lists the rest, so its own hint stays to the last. */
function PlainHints({ hints: all }: { readonly hints: readonly Hint[] }) {
  const { width, height } = useRoom();
  let hints = all;
  while (inLines(hints, width).length > height) {
    const going =
      hints.findLast(({ kept }, index) => !kept && index > 0) ?? hints.findLast(({ key }) => key !== keyOf('help'));
    hints = hints.filter((hint) => hint !== going);
  }
  return inLines(hints, width).map((line, index) => (
    <Line key={index}>
      <Joined by={GAP}>
        {line.map(({ key, label }) => (
          <Span key={`${key} ${label}`}>
            <Span tone="accent">{key}</Span> {label}
          </Span>
        ))}
      </Joined>
    </Line>
  ));
}

export const Hints = memo(PlainHints, isDeepStrictEqual);
