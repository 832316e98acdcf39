import { Text } from 'ink';
import { type CellProps, Table } from 'ink-table';
import type { PropsWithChildren } from 'react';
import type { Figure } from '../text/block.ts';
import { clipLine, textOf, widest } from '../text/line.ts';
import { styleOf } from './row.tsx';

export type StatisticRow = {
  readonly statistic: string;
  readonly old: string;
  readonly new: string;
  readonly gap: string;
};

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
  const widthOf = (column: keyof StatisticRow) => widest([column, ...rows.map((row) => row[column])]);
  const room = Math.floor((width - BORDERS_AND_PADDING - widthOf('statistic') - widthOf('gap')) / 2);
  if (room < NARROWEST_VALUE) return undefined;

  // ink-table takes a string's length for its width, so each value goes in as a stand-in of the right length.
  const values = new Map<string, string>();
  const standIn = (value: string) => {
    const text = textOf(clipLine([value], room));
    const mark = String.fromCharCode(0xe000 + values.size).repeat(widest([text]));
    values.set(mark, text);
    return mark;
  };
  const data = rows.map((row) => ({ ...row, old: standIn(row.old), new: standIn(row.new) }));

  function Cell({ children, column }: CellProps) {
    const text = String(children).replace(/[\ue000-\uf8ff]+/, (mark) => values.get(mark) ?? '');
    const differs = COLUMNS[column] === 'gap' && text.trim() !== '=';
    return <Text {...styleOf(differs ? 'warn' : undefined)}>{text}</Text>;
  }

  const columns = COLUMNS.map((key) => ({ key, align: key === 'statistic' ? ('left' as const) : ('right' as const) }));
  return {
    id: JSON.stringify(rows),
    height: rows.length + 1,
    node: <Table data={data} columns={columns} header={Heading} cell={Cell} skeleton={Rule} />,
  };
}
