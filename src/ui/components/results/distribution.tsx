import { Box } from 'ink';
import { memo } from 'react';
import type { ColumnResult } from '../../../model/result.ts';
import { SIDES } from '../../../model/sides.ts';
import { distributionOf } from '../../../present/display/distribution.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { overlaidBars, PLAIN_EXCESS } from '../../text/bars.ts';
import { hasColour } from '../../theme.ts';
import { Axis } from '../axis.tsx';
import { Section } from '../remarks.tsx';
import { Dim, Glyphs, Joined, Line, Span } from '../text.tsx';

const FEWEST_BINS = 8;
const LOWEST_BARS = 3;
/** The blank line, the title, the axis, its labels and the legend. */
const AROUND_BARS = 5;

export const LOWEST_CHART = LOWEST_BARS + AROUND_BARS;

export const hasDistribution = (column: ColumnResult) => distributionOf(column, 1) !== undefined;

function Legend() {
  return (
    <Joined by="   ">
      <Dim>█ both</Dim>
      {SIDES.map((side) => (
        <Span key={side} tone={side}>
          {hasColour() ? '█' : PLAIN_EXCESS[side]} more in {side}
        </Span>
      ))}
    </Joined>
  );
}

type Props = { readonly column: ColumnResult; readonly lines: number; readonly title?: string };

/** Both sides on one axis, in about `lines` lines. Only what one side has over the other is in colour. */
export const Distribution = memo(function Distribution({ column, lines, title = 'Distribution' }: Props) {
  const { width } = useRoom();
  const drawn = width >= FEWEST_BINS && distributionOf(column, width);
  if (!drawn) return null;
  const bars = overlaidBars(drawn.shares, Math.max(LOWEST_BARS, lines - AROUND_BARS), hasColour());
  return (
    <Section title={title} note={drawn.basis}>
      {bars.map((glyphs, index) => (
        <Line key={index}>
          <Glyphs glyphs={glyphs} />
        </Line>
      ))}
      <Axis labels={drawn.ticks} width={width} />
      <Box justifyContent="center">
        <Line>
          <Legend />
        </Line>
      </Box>
    </Section>
  );
});
