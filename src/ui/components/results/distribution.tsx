import { Box } from 'ink';
import { memo } from 'react';
import { formatShare } from '../../../model/format.ts';
import type { ColumnResult } from '../../../model/result.ts';
import { SIDES } from '../../../model/sides.ts';
import { agrees } from '../../../model/verdicts.ts';
import { type Distribution as Drawn, distributionOf } from '../../../present/display/distribution.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { overlaidBars, PLAIN_EXCESS, uprightBars } from '../../text/bars.ts';
import { HAS_COLOUR } from '../../theme.ts';
import { Axis, Bars } from '../chart.tsx';
import { Section } from '../remarks.tsx';
import { Dim, Joined, Line, Span } from '../text.tsx';

const FEWEST_BINS = 8;
const LOWEST_BARS = 3;
/** The blank line, the title, the axis, its labels and the legend. */
const AROUND_BARS = 5;
/** With fewer lines than this for bars, the histograms have them all. */
const ROOM_FOR_GAP = 7;
/** A smaller part of the rows is the quantiles' own rounding. */
const LEAST_MOVED = 1e-4;

export const LOWEST_CHART = LOWEST_BARS + AROUND_BARS;

export const hasDistribution = (column: ColumnResult) => distributionOf(column, 1) !== undefined;

function Legend() {
  return (
    <Box justifyContent="center">
      <Line>
        <Joined by="   ">
          <Dim>■ both</Dim>
          {SIDES.map((side) => (
            <Span key={side} tone={side}>
              {HAS_COLOUR ? '■' : PLAIN_EXCESS[side]} more in {side}
            </Span>
          ))}
        </Joined>
      </Line>
    </Box>
  );
}

/** How many rows have crossed each point of the axis, at a scale of its own, so that a small drift shows too. */
function Gap({ drawn: { moved, mostMoved: most }, height }: { readonly drawn: Drawn; readonly height: number }) {
  const bars = uprightBars(
    moved.map((share) => (Math.abs(share) < LEAST_MOVED ? 0 : Math.abs(share))),
    height,
    (bin) => ((moved[bin] ?? 0) > 0 ? 'new' : 'old'),
  );
  return (
    <>
      <Line>
        <Span tone="strong">Gap</Span> <Span tone={most > 0 ? 'new' : 'old'}>{most > 0 ? 'new' : 'old'} is higher</Span>
        <Dim>: up to ≈{formatShare(Number(Math.abs(most).toPrecision(2)))} of rows</Dim>
      </Line>
      <Bars lines={bars} />
    </>
  );
}

type Props = { readonly column: ColumnResult; readonly lines: number; readonly title?: string };

/** Both sides on one axis, in `lines` lines. Only what one side has over the other is in colour. */
export const Distribution = memo(function Distribution({ column, lines, title = 'Distribution' }: Props) {
  const { width } = useRoom();
  const drawn = width >= FEWEST_BINS && distributionOf(column, width);
  if (!drawn) return null;
  const { shares, mostMoved, basis, ticks } = drawn;
  const height = Math.max(LOWEST_BARS, lines - AROUND_BARS);
  const shifted = !agrees(column.verdict) && Math.abs(mostMoved) >= LEAST_MOVED;
  const gapLines = shifted && height >= ROOM_FOR_GAP ? Math.round(height / 3) + 1 : 0;
  return (
    <Section title={title} note={basis}>
      <Legend />
      <Bars lines={overlaidBars(shares, height - gapLines, HAS_COLOUR)} />
      {gapLines > 0 && <Gap drawn={drawn} height={gapLines - 1} />}
      <Axis labels={ticks} width={width} />
    </Section>
  );
});
