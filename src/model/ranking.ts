// Every difference in some tables, with its size, largest first.
import { damageAmong, inputsOf, rowsAtStake } from './damage.ts';
import { Decimal } from './decimal.ts';
import { readFigure, writeFigure } from './figure.ts';
import { sameName } from './names.ts';
import type { ColumnResult, RankedDifference, TableResult } from './result.ts';
import { faultyColumns, followsKeys, keysDiffer } from './verdicts.ts';

type Found = Omit<RankedDifference, 'table' | 'waived'>;

function sumAmount(column: ColumnResult): string | undefined {
  const [old, next] = [readFigure(column.old?.sum ?? ''), readFigure(column.new?.sum ?? '')];
  if (![old, next].every(({ digits }) => /^-?\d+(\.\d+)?(e[-+]?\d{1,3})?$/i.test(digits))) return undefined;
  return writeFigure(new Decimal(next.digits).minus(old.digits).toString(), old.approximate || next.approximate);
}

/** A result that an earlier release masked still holds its sums. */
function sumOf(column: ColumnResult | undefined, { masked }: TableResult): RankedDifference['sum'] {
  if (masked || column?.sum_gap === undefined || !Number.isFinite(column.sum_gap)) return undefined;
  return { column: column.name, amount: sumAmount(column), gap: column.sum_gap };
}

/** Of the sums that only lost or added rows move, the one that moves most. A fractional one is likelier a measure. */
function mostMoved({ columns, key }: TableResult): ColumnResult | undefined {
  const fractional = ({ old }: ColumnResult) => Number(old?.sum?.includes('.') ?? false);
  return columns
    .filter((column) => followsKeys(column) && column.sum_gap && !key?.columns.includes(column.name))
    .sort((a, b) => fractional(b) - fractional(a) || Math.abs(b.sum_gap ?? 0) - Math.abs(a.sum_gap ?? 0))[0];
}

function inRows(table: TableResult): Found[] {
  const { key, rows: counts } = table;
  const all = Math.max(1, rowsAtStake(table));
  const found = (kind: Found['kind'], added: number, estimated = false, rows = Math.abs(added)): Found[] =>
    rows > 0 ? [{ kind, rows, estimated, row_gap: added / all, damage: rows / all }] : [];
  if (!key || !keysDiffer(key)) return found('row_count', counts ? counts.new - counts.old : 0);
  const surplus = key.duplicates_new - key.duplicates_old;
  return [
    ...found('only_old', -key.only_old, key.estimated),
    ...found('only_new', key.only_new, key.estimated),
    // Surplus rows under different keys cancel in the subtraction.
    ...(key.uneven ? found('duplicates', surplus, false, Math.abs(surplus) || key.duplicates_new) : []),
  ];
}

function inColumn(column: ColumnResult, table: TableResult, damage: number): Found {
  const { name, verdict, types, differing_rows, estimated } = column;
  const common = { column: name, follows: inputsOf(column)[0], estimated, damage };
  if (verdict !== 'missing') return { kind: 'values', ...common, rows: differing_rows, sum: sumOf(column, table) };
  const side = types.old === null ? 'new' : 'old';
  return { kind: `column_only_${side}`, ...common, rows: table.rows?.[side] ?? 0 };
}

/** Case is ignored, except between two columns that it alone tells apart. */
function isWaived({ waivers = [], columns }: TableResult, name: string | undefined): boolean {
  return waivers.some(
    ({ state, column }) =>
      state === 'applied' && (columns.some((each) => each.name === column) ? column === name : sameName(column, name)),
  );
}

/** One added row can matter more than thousands, if it doubles a sum. */
function withItsSum(found: Found, table: TableResult): Found {
  const sum = sumOf(mostMoved(table), table);
  return { ...found, sum, damage: Math.max(found.damage, Math.abs(sum?.gap ?? 0)) };
}

const besideUnmatched = (found: Found): Found => ({
  ...found,
  sum: found.sum && { ...found.sum, with_unmatched: true },
});

function differencesOf(table: TableResult): RankedDifference[] {
  const rows = inRows(table);
  const damage = damageAmong(table.columns, rowsAtStake(table));
  const columns = faultyColumns(table).map((column) => inColumn(column, table, damage(column)));
  return [
    ...(rows.length > 0 ? columns.map(besideUnmatched) : columns),
    // With several kinds at once, nothing tells which of them moved a sum.
    ...(rows.length === 1 ? rows.map((found) => withItsSum(found, table)) : rows),
  ].map((found) => ({ table: table.name, ...found, waived: isWaived(table, found.column) }));
}

export function rankedDifferences(tables: readonly TableResult[]): RankedDifference[] {
  return tables.flatMap(differencesOf).sort((a, b) => b.damage - a.damage);
}
