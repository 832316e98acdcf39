// The benchmark's tables. The old side holds DOUBLEs; the new one holds DECIMAL(18,6)s, in another row order.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';

export const FOLDER = process.env.BENCH_DIR ?? join(tmpdir(), 'driftscope-bench');

export type Shape = {
  name: string;
  rows: number;
  keys: Record<string, string>;
  labels: Record<string, string>;
  measures: number;
  format?: 'csv';
};
export type Variant = 'old' | 'agree' | 'drift' | 'phantoms' | 'noise' | 'half';

const random = (salt: string | number) => `hash(hash(i, '${salt}'))`;
const choice = (name: string, values: number) => `'${name} ' || ${random(name)} % ${values}`;
const numbered = (count: number, make: (index: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));

const SALES = {
  office: choice('office', 12),
  sold_on: `DATE '2025-01-01' + (${random('day')} % 730)::INT`,
  quantity: `(1 + ${random('quantity')} % 50)::INT`,
};

export const tall = (rows: number): Shape => ({
  name: `tall-${rows}`,
  rows,
  keys: { id: 'i' },
  labels: SALES,
  measures: 8,
});

export const wide = (rows: number): Shape => ({
  name: `wide-${rows}`,
  rows,
  keys: {
    invoice_number: "'INV-' || lpad((i // 6)::VARCHAR, 8, '0')",
    line_item_number: '(1 + i % 6 // 2)::INT',
    ship_to_sequence_number: '(1 + i % 2)::INT',
  },
  labels: {
    ...SALES,
    ...numbered(20, (index) => [`label_${index}`, choice(`label${index}`, 3 + 40 * index)]),
    ...numbered(5, (index) => [`date_${index}`, `DATE '2025-01-01' + (${random(`date${index}`)} % 730)::INT`]),
    ...numbered(6, (index) => [`count_${index}`, `(${random(`count${index}`)} % 1000)::INT`]),
  },
  measures: 120,
});

export const textHeavy = (rows: number): Shape => ({
  name: `text-${rows}`,
  rows,
  keys: { id: 'i' },
  labels: {
    ...SALES,
    ...numbered(7, (index) => [
      `text_${index}`,
      `left(md5(i || '${index}'), 12 + 3 * ${index}) || ' ' || ${choice('word', 900)}`,
    ]),
  },
  measures: 1,
});

export const uuidKeys = (rows: number): Shape => ({
  ...tall(rows),
  name: `uuid-${rows}`,
  keys: { id: 'md5(i::VARCHAR)::UUID::VARCHAR' },
});
export const asCsv = (shape: Shape): Shape => ({ ...shape, name: `${shape.name}-csv`, format: 'csv' });

export const PHANTOMS = 398_000;

/**
 * `drift` has one column 5% off in 2.97% of rows, and another one cent off in one row; `phantoms` has that cent too.
 * `noise` has 70% of the tolerance on every value. `half` has lost half of its keys and gained as many.
 */
export function selectOf({ rows, keys, labels, measures }: Shape, variant: Variant): string {
  const measure = (index: number): [string, string] => {
    let value = `(${random(index)} % 1000000000000) / 1e9`;
    if (variant === 'drift' && index === 0)
      value += ` * CASE WHEN ${random('drift')} % 10000 < 297 THEN 1.05 ELSE 1 END`;
    if (['drift', 'phantoms'].includes(variant) && index === 1) value += ` + (i = ${rows >> 1})::INT / 100`;
    if (variant === 'noise')
      return [`amount_${index}`, `${value} * (1 + 7e-7 * (1 - 2 * (${random('sign')} % 2)::INT))`];
    return [`amount_${index}`, variant === 'old' ? value : `(${value})::DECIMAL(18,6)`];
  };
  const columns = Object.entries({ ...keys, ...labels, ...numbered(measures, measure) });
  const count = rows + (variant === 'phantoms' ? PHANTOMS : 0);
  // Multiplying by a prime shuffles the rows without a sort.
  const order = variant === 'old' ? 'n' : `n * 15485863 % ${count}${variant === 'half' ? ` + ${rows / 2}` : ''}`;
  return `SELECT ${columns.map(([name, sql]) => `${sql} AS ${name}`).join(', ')} FROM (SELECT ${order} AS i FROM range(${count}) r(n))`;
}

/** Written once and kept. */
export async function fileOf(shape: Shape, variant: Variant): Promise<string> {
  const format = shape.format ?? 'parquet';
  const path = join(FOLDER, `${shape.name}-${variant}.${format}`);
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(`COPY (${selectOf(shape, variant)}) TO '${path}.part' (FORMAT ${format})`);
  instance.closeSync();
  renameSync(`${path}.part`, path);
  return path;
}

export function columnsOf({ keys, labels, measures }: Shape) {
  return {
    keys: Object.keys(keys),
    labels: Object.keys(labels),
    measures: Array.from({ length: measures }, (_, index) => `amount_${index}`),
  };
}
