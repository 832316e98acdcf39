import { SIDES, type Side } from '../../model/sides.ts';
import { dayNumber, type Raw, show } from '../../model/values.ts';
import type { Column } from '../../queries/scan.ts';
import type { Dimension } from '../../queries/statements/slices.ts';
import { distinctCount } from '../statistics/statistics.ts';
import type { Evidence } from '../verdict/verdict.ts';

const MOST_VALUES = 300;
const MOST_CATEGORIES = 30;
const MOST_DATES = 3;

export function isCategory({ column, profiles }: Evidence): boolean {
  const { rule } = column;
  const labels = rule.kind === 'text' || rule.kind === 'boolean' || (rule.kind === 'number' && rule.whole);
  const rows = Math.max(...SIDES.map((side) => profiles[side].rows));
  const values = Math.max(
    ...SIDES.map(
      (side) => distinctCount(profiles[side]) + Number(Number(profiles[side].present) < profiles[side].rows),
    ),
  );
  // A relabelled value would pick other rows on each side.
  return labels && !column.relabelled && values > 1 && values <= Math.min(MOST_VALUES, rows / 3);
}

/** The columns worth a chart: `date_col` or else the date columns, and those with few values. */
export function dimensionsOf(evidence: readonly Evidence[], dateColumn: Column | undefined): Dimension[] {
  const dates = dateColumn
    ? [dateColumn]
    : evidence.flatMap(({ column }) => (column.rule.kind === 'time' ? [column] : [])).slice(0, MOST_DATES);
  const categories = evidence.filter((each) => isCategory(each) && !dates.includes(each.column));
  // A number with few values is more often a measure than a category.
  const isNumber = ({ column }: Evidence) => Number(column.rule.kind === 'number');
  return [
    ...dates.map((column) => ({ column, byDay: true })),
    ...categories
      .sort((a, b) => isNumber(a) - isNumber(b))
      .slice(0, MOST_CATEGORIES)
      .map(({ column }) => ({ column, byDay: false })),
  ];
}

/** A slice's identity: the shown value, or the number of the day. */
export type Label = string | number | null;

export function labelOf({ column, byDay }: Dimension, side: Side, raw: Raw): Label {
  const shown = show(column.rule, side, raw);
  if (!byDay || shown === null) return shown;
  const day = dayNumber(shown.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'));
  return Number.isFinite(day) ? day : null;
}
