import { Text } from 'ink';
import { type CellProps, Table } from 'ink-table';
import type { PropsWithChildren } from 'react';
import { both } from '../../model/sides.ts';
import type { StatisticRow } from '../../present/display/statistics-rows.ts';
import type { Figure } from '../text/block.ts';
import { clipLine, type Span, type Tone, textOf, widest } from '../text/line.ts';
import { fittedPair } from '../views/values.ts';
import { styleOf } from './row.tsx';

const COLUMNS = ['statistic', 'old', 'new', 'gap'] as const;
const BORDERS_AND_PADDING = 3 * COLUMNS.length + 1;
const NARROWEST_VALUE = 4;

function Heading({ children }: PropsWithChildren) {
  return <Text bold>{children}</Text>;
}

/** Keeps the upright rules only: with a rule under each row, the table would fill a small terminal. */
function Rule({ children }: PropsWithChildren) {
  return children === '│' ? <Text dimColor>│</Text> : <Text />;
}

/** Undefined when the terminal is too narrow for it. */
export function statisticsTable(rows: readonly StatisticRow[], width: number): Figure | undefined {
  const labelWidth = widest(['statistic', ...rows.map(({ label }) => label)]);
  const gapWidth = widest(['gap', ...rows.map(({ gap }) => gap)]);
  const room = Math.floor((width - BORDERS_AND_PADDING - labelWidth - gapWidth) / 2);
  if (room < NARROWEST_VALUE) return undefined;

  // ink-table takes a string's length for its width, so each value goes in as a stand-in of the right length.
  const spans = new Map<string, Span>();
  const standIn = (text: string, tone?: Tone) => {
    const mark = String.fromCharCode(0xe000 + spans.size).repeat(widest([text]));
    spans.set(mark, { text, tone });
    return mark;
  };
  const data = rows.map(({ label, values, gap, differs }) => {
    const shown = fittedPair(values, room);
    return {
      statistic: label,
      ...both((side) => standIn(textOf(clipLine([shown[side]], room)))),
      gap: standIn(gap, differs ? 'warn' : undefined),
    };
  });

  function Cell({ children }: CellProps) {
    const [mark = ''] = /[\ue000-\uf8ff]+/.exec(String(children)) ?? [];
    const { text = '', tone } = spans.get(mark) ?? {};
    return <Text {...styleOf(tone)}>{String(children).replace(mark, () => text)}</Text>;
  }

  const columns = COLUMNS.map((key) => ({ key, align: key === 'statistic' ? ('left' as const) : ('right' as const) }));
  return {
    id: JSON.stringify([data, [...spans.values()]]),
    height: rows.length + 1,
    node: <Table data={data} columns={columns} header={Heading} cell={Cell} skeleton={Rule} />,
  };
}
