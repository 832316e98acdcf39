// The few columns that say where a listed row lies, and their values.
import type { Side } from '../../model/sides.ts';
import { type Raw, show } from '../../model/values.ts';
import type { Column, KeyedTable } from '../../queries/scan.ts';
import { rowsStatement } from '../../queries/statements/rows.ts';
import type { Dimension } from '../../queries/statements/slices.ts';
import type { SegmentSample } from '../explain/segment-sample.ts';
import { groupByKey, type RowValues } from '../rows/fetch-rows.ts';
import type { Difference } from '../rows/finding.ts';
import { listableKeys } from '../rows/hashes.ts';
import type { QuerySession } from '../runner.ts';

const MOST_COLUMNS = 4;
const FALLBACK_CATEGORIES = 2;

/** `locating` are the columns of the subject's segments, best first. Those in `shown` are in the list already. */
export function contextColumns(
  dimensions: readonly Dimension[],
  locating: readonly Column[],
  shown: readonly Column[],
): Column[] {
  const open = dimensions.filter(({ column }) => !shown.includes(column));
  const located = locating
    .filter((column) => !shown.includes(column))
    .map((column) => open.find((each) => each.column === column) ?? { column, byDay: false });
  const date = [...located, ...open].filter(({ byDay }) => byDay).slice(0, 1);
  const rest = located.length > 0 ? located : open.filter(({ byDay }) => !byDay).slice(0, FALLBACK_CATEGORIES);
  return [...new Set([...date, ...rest].map(({ column }) => column))].slice(0, MOST_COLUMNS);
}

/** The `context` of a `row` that holds the columns `held`. */
export function shownContext(context: readonly Column[], side: Side, held: readonly Column[], row?: RowValues): Raw[] {
  return row ? context.map((column) => show(column.rule, side, row[held.indexOf(column)] ?? null)) : [];
}

/**
 * The context of each difference in `subject`, from the old side, on which its segments were found too. What the
 * `sample` lacks is read in one statement, for as many of the first differences as one can list.
 */
export async function contextOfDifferences(
  session: QuerySession,
  table: KeyedTable,
  context: readonly Column[],
  subject: Column,
  differences: readonly Difference[],
  sample: SegmentSample | undefined,
): Promise<Raw[][]> {
  if (context.length === 0) return differences.map(() => []);
  const usable = context.every((column) => sample?.columns.includes(column)) ? sample : undefined;
  const known = ({ hash, copies }: Difference) => (copies.old === 1 ? usable?.rows.get(hash)?.old[0] : undefined);
  const hashes = differences
    .filter((difference) => !known(difference))
    .slice(0, listableKeys(table.dialects.old, session.limits))
    .map(({ hash }) => hash);
  const held = [subject, ...context];
  const choice = { hashes, limit: session.limits.fetchRows };
  const answer = hashes.length > 0 ? await session.ask('old', rowsStatement(table, 'old', held, choice)) : [];
  const read = groupByKey({ old: answer, new: [] });
  return differences.map((difference) => {
    const rows = read.get(difference.hash)?.old;
    if (!rows) return shownContext(context, 'old', usable?.columns ?? [], known(difference));
    // Of a repeated key's rows, the one that differs.
    return shownContext(context, 'old', held, rows.find(([value]) => value === difference.old) ?? rows[0]);
  });
}
