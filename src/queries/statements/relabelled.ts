// Shows that a column's values group the keys alike on the two sides, whatever the values are.
import type { Side } from '../../model/sides.ts';
import { PRIME } from '../hashing.ts';
import { finish, scramble } from '../mixing.ts';
import { FINEST } from '../quantization.ts';
import { type Column, KeyedScan, type KeyedTable } from '../scan.ts';
import { LayeredSelect } from '../select.ts';
import { asBigint, type Statement, selectText } from '../sql.ts';

/** `pairs` counts the distinct pairs of a key and a value. */
export type Grouping = { readonly pairs: number; readonly checksum: string };

export type GroupingRequest = {
  /** Key hashes to leave out. */
  readonly excluded: readonly string[];
  readonly keysRepeat: boolean;
};

/** Of `scramble`, one for each half of the checksum. */
const VARIANTS = [2, 3];

/** One row for each value of each column: the count of its keys and the sums of their hashes. */
function groupsSelect(scan: KeyedScan, columns: readonly Column[], keysRepeat: boolean): string {
  // A value's hash never leaves its side, so any will do.
  const { textWord } = scan.dialect.nativeHashing ?? scan.hashing;
  const labels = columns.map((column) => scan.bind(textWord(scan.parts(column, FINEST)[0]?.sql as string)));
  const label = `CASE place ${labels.map((sql, place) => `WHEN ${place} THEN ${sql}`).join(' ')} END`;
  const places = `(VALUES ${columns.map((_, place) => `(${place})`).join(', ')}) AS places (place)`;
  const rows = `SELECT ${keysRepeat ? 'DISTINCT ' : ''}place, ${label} AS label, ${scan.key.high} AS high, ${scan.key.low} AS low\nFROM ${scan.from()} CROSS JOIN ${places}`;
  const sums = ['high', 'low'].map((half) => `${asBigint(`sum(${half}) % ${PRIME}`)} AS ${half}s`);
  return `SELECT place, label, count(*) AS n, ${sums.join(', ')}\nFROM (${rows}) labelled GROUP BY place, label`;
}

export function groupingStatement(
  table: KeyedTable,
  side: Side,
  columns: readonly Column[],
  { excluded, keysRepeat }: GroupingRequest,
): Statement<Grouping[]> {
  const scan = new KeyedScan(table, side);
  const { dialect } = scan;
  scan.without(excluded);
  const groups = new LayeredSelect(`(${groupsSelect(scan, columns, keysRepeat)}) grouped`);
  const [place, count, highs, lows] = [
    groups.read('place'),
    groups.read('n'),
    groups.read('highs'),
    groups.read('lows'),
  ];
  const size = groups.read('2 * n + CASE WHEN label IS NULL THEN 1 ELSE 0 END');
  // Mixed before they are added up, or a key could move from one group to another unseen.
  const digests = VARIANTS.map((variant) =>
    finish(dialect, groups.bind(scramble(dialect, highs, lows, variant, size)), groups.bind),
  );
  const outputs = [place, ...[count, ...digests].map((sql) => `sum(${sql})`)];
  return {
    purpose: 'checksum how relabelled values group the keys',
    sql: `${selectText(dialect, outputs)}\nFROM ${groups.from()} GROUP BY ${place}`,
    read: (rows) =>
      columns.map((_, index) => {
        const [, pairs, ...sums] = rows.find(([number]) => Number(number) === index) ?? [];
        return { pairs: Number(pairs ?? 0), checksum: sums.join() };
      }),
    ifAgreeing: (pairs) => columns.map(() => ({ pairs, checksum: '' })),
  };
}
