// The parts that a column's pane and its own screen share.
import { Box } from 'ink';
import { sameName } from '../../../model/names.ts';
import type { ColumnResult, TableResult } from '../../../model/result.ts';
import { SIDES } from '../../../model/sides.ts';
import { waiverRemark } from '../../../present/display/table-remarks.ts';
import { useRoom } from '../../hooks/use-room.ts';
import type { TableRun } from '../../store/table-run.ts';
import { keyText, splitPair } from '../../text/values.ts';
import { widest } from '../../text/width.ts';
import { VerdictMark } from '../marks.tsx';
import { Labelled, type Remark, Section } from '../remarks.tsx';
import { Dim, Joined, Line, Span } from '../text.tsx';
import { Activity } from './activity.tsx';
import { accountRemarks, type Brevity, noteRemarks } from './remarks.ts';
import { Marked } from './values.tsx';

type Props = { readonly column: ColumnResult };

export function ColumnHeading({ column }: Props) {
  const { types } = column;
  return (
    <Line>
      <Joined>
        <VerdictMark verdict={column.verdict} />
        <Dim>{types.old === types.new ? types.old : `${types.old ?? 'absent'} → ${types.new ?? 'absent'}`}</Dim>
      </Joined>
    </Line>
  );
}

/** Why it differs, where, and its waivers. */
export function columnAnswers(column: ColumnResult, waivers: TableResult['waivers'] = [], most?: Brevity): Remark[] {
  return [
    ...accountRemarks(column, most),
    ...noteRemarks(waivers.filter((waiver) => sameName(waiver.column, column.name)).map(waiverRemark)),
  ];
}

const tailsOf = (column: ColumnResult) =>
  (['lowest', 'highest'] as const).flatMap((end) =>
    SIDES.flatMap((side) => (column[side]?.[end]?.length ? { end, side, values: column[side][end] } : [])),
  );

export function Tails({ column }: Props) {
  const tails = tailsOf(column);
  if (tails.length === 0) return null;
  return (
    <Section title="Tails" note="outermost first">
      {tails.map(({ end, side, values }) => (
        <Labelled key={end + side} label={<Dim>{side === 'old' ? end : ''}</Dim>} margin={8}>
          <Line>
            <Span tone={side}>{side}</Span> {keyText(values)}
          </Line>
        </Labelled>
      ))}
    </Section>
  );
}

type ExampleProps = { readonly examples: ColumnResult['examples']; readonly keyColumns: readonly string[] };

/** A line for each: its key, then old and new. */
export function ExampleLines({ examples, keyColumns }: ExampleProps) {
  const { width } = useRoom();
  if (examples.length === 0) return null;
  const margin = Math.min(Math.floor(width / 2.5), widest(examples.map(({ key }) => keyText(key)))) + 2;
  const pairs = examples.map((example) => splitPair(example, (width - margin - 3) >> 1));
  const oldWidth = widest(pairs.map(({ old }) => old.join('')));
  return (
    <Section title="Examples" note={`old → new, by ${keyColumns.join(', ')}`}>
      {pairs.map((pair, index) => (
        <Box key={index} height={1}>
          <Box width={margin} paddingRight={2} flexShrink={0}>
            <Line tone="dim">{keyText(examples[index]?.key ?? [])}</Line>
          </Box>
          <Box width={oldWidth} flexShrink={0}>
            <Line>
              <Marked parts={pair.old} />
            </Line>
          </Box>
          <Line>
            <Dim> → </Dim>
            <Marked parts={pair.new} />
          </Line>
        </Box>
      ))}
    </Section>
  );
}

export function NoVerdict({ run }: { readonly run: TableRun }) {
  if (!run.progress) return <Line tone="dim">The comparison ended before it reached this column.</Line>;
  return (
    <Line>
      <Dim>No verdict yet: </Dim>
      <Activity progress={run.progress} />
    </Line>
  );
}
