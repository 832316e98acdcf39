// What the list of tables, the board and a saved run have in common.
import { useMemo } from 'react';
import { formatCount, plural } from '../../../model/format.ts';
import type { TrendPoint } from '../../../model/gate.ts';
import type { Status, TableResult } from '../../../model/result.ts';
import type { Both } from '../../../model/sides.ts';
import { type RecurringColumn, recurringColumns } from '../../../present/display/headline.ts';
import { statusRank, WORST_STATUS_FIRST } from '../../../present/display/run-overview.ts';
import { STATUS_TONES } from '../../../present/display/tones.ts';
import { uprightBars } from '../../text/bars.ts';
import type { Field } from '../fields.ts';
import { Dim, Glyphs, Joined, Line, Span } from '../text.tsx';

const TREND_WIDTH = 8;
const MOST_RECURRING = 3;

/** Once something is wrong, the tier and the like are dropped to make room for saying what. */
export const foundField = (anyWrong: boolean) => ({ title: 'FOUND', width: anyWrong ? 62 : 18, grow: true });

export function paneTitle({ name, tier }: { readonly name: string; readonly tier?: number }): string {
  return tier === undefined ? name : `${name} · tier ${tier}`;
}

/** The part of a wide terminal that a list of tables takes. */
export const TABLES_SHARE = 0.68;

/** What blocks comes first, and within a status the largest damage. */
export function worstTablesFirst<Item>(
  items: readonly Item[],
  standing: (item: Item) => { readonly status?: Status; readonly damage?: number },
): Item[] {
  return items
    .map((item) => {
      const { status, damage = 0 } = standing(item);
      return { item, rank: statusRank(status), damage };
    })
    .sort((a, b) => a.rank - b.rank || b.damage - a.damage)
    .map(({ item }) => item);
}

/** The share of differing rows in the latest runs, oldest first: a dot for none, and `?` where it was not measured. */
function Trend({ trend }: { readonly trend: readonly TrendPoint[] }) {
  const points = trend.slice(-TREND_WIDTH);
  const [bars = []] = uprightBars(
    points.map(({ drift }) => drift?.share ?? 0),
    1,
    () => 'dim',
  );
  const glyphs = points.map(({ status, drift }, index) => ({
    text: drift ? bars[index]?.text.trim() || '·' : '?',
    tone: STATUS_TONES[status],
  }));
  return <Glyphs glyphs={glyphs} />;
}

export function trendField<Item>(trendOf: (item: Item) => readonly TrendPoint[]): Field<Item> {
  return { title: 'TREND', width: TREND_WIDTH, cell: (item) => <Trend trend={trendOf(item)} /> };
}

export function tierField<Item extends { readonly tier?: number }>(): Field<Item> {
  return { title: 'TIER', width: 4, align: 'right', drop: 1, cell: ({ tier }) => String(tier ?? '-') };
}

/** `30,000`, `2.98M` */
function shortCount(count: number): string {
  const [unit, size] =
    (
      [
        ['B', 1e9],
        ['M', 1e6],
      ] as const
    ).find(([, size]) => count >= size) ?? [];
  return unit ? `${Number((count / size).toPrecision(3))}${unit}` : formatCount(count);
}

export function RowCount({ rows }: { readonly rows: Both<number> | null | undefined }) {
  return rows && <Dim>{shortCount(rows.new)}</Dim>;
}

export const ROWS_FIELD = { title: 'ROWS', width: 7, align: 'right' } as const;

export function Tally({ statuses }: { readonly statuses: readonly (Status | undefined)[] }) {
  const count = (status?: Status) => statuses.reduce((sum, each) => sum + Number(each === status), 0);
  return (
    <Joined>
      {WORST_STATUS_FIRST.map(
        (status) =>
          count(status) > 0 && (
            <Span key={status} tone={STATUS_TONES[status]}>{`${formatCount(count(status))} ${status}`}</Span>
          ),
      )}
      {count() > 0 && <Dim>{formatCount(count())} without a verdict</Dim>}
    </Joined>
  );
}

/** The columns that differ in many tables. They are named here, once, so that each table's line can say what else is wrong. */
export function Recurring({ columns }: { readonly columns: readonly RecurringColumn[] }) {
  return columns.map(({ name, tables, lead }) => (
    <Line key={name}>
      <Span tone="warn">{name}</Span> differs in {plural(tables, 'table')}
      {lead && <Dim>: {lead}</Dim>}
    </Line>
  ));
}

/** Those that are pointed out, and their faults as `tableHeadline` takes them. */
export function useRecurring(results: readonly TableResult[]) {
  const columns = useMemo(() => recurringColumns(results).slice(0, MOST_RECURRING), [results]);
  // The same set while the faults are the same, so that the lines are not worded again.
  const faults = JSON.stringify(columns.flatMap(({ faults }) => faults).sort());
  return { columns, known: useMemo(() => new Set<string>(JSON.parse(faults)), [faults]) };
}
