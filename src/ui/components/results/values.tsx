import { type Both, SIDES } from '../../../model/sides.ts';
import { valueText } from '../../../present/display/clip.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { type Parts, splitPair } from '../../text/values.ts';
import { widthOf } from '../../text/width.ts';
import { HAS_COLOUR } from '../../theme.ts';
import { Dim, Joined, Line, Span } from '../text.tsx';

type Value = string | null;

/** A value with the characters that differ from the other side's marked. */
export function Marked({ parts: [same, different, sameAgain] }: { readonly parts: Parts }) {
  return (
    <Span>
      {same}
      {/* Colour alone does not show on white space. */}
      <Span tone={HAS_COLOUR && !/\s/.test(different) ? 'bad' : 'mark'}>{different}</Span>
      {sameAgain}
    </Span>
  );
}

/** Old above new, and under them carets, which show the difference where there is no colour. */
export function Pair({ values }: { readonly values: Both<Value> }) {
  const parts = splitPair(values, useRoom().width - 6);
  const carets = '^'.repeat(Math.max(widthOf(parts.old[1]), widthOf(parts.new[1])));
  return (
    <>
      {SIDES.map((side) => (
        <Line key={side}>
          {'  '}
          <Span tone={side}>{side}</Span> <Marked parts={parts[side]} />
        </Line>
      ))}
      <Line tone="dim">{' '.repeat(6 + widthOf(parts.old[0])) + carets}</Line>
    </>
  );
}

/** `id 17 · line 2` */
export function NamedValues({
  names,
  values,
}: {
  readonly names: readonly string[];
  readonly values: readonly Value[];
}) {
  return (
    <Joined>
      {values.map((value, index) => (
        <Span key={index}>
          <Dim>{names[index]}</Dim> {valueText(value)}
        </Span>
      ))}
    </Joined>
  );
}
