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
  /** The measures are whole cents: FLOATs on the old side, and DECIMAL(18,2)s on the new. */
  cents?: boolean;
  /** Each measure is an array this long, of DOUBLEs on the old side and FLOATs on the new. */
  elements?: number;
  format?: 'csv';
};
export type Variant = 'old' | 'agree' | 'drift' | 'cent' | 'phantoms' | 'noise' | 'half' | 'shifted';

const random = (salt: string | number) => `hash(hash(i, '${salt}'))`;
const choice = (name: string, values: number) => `'${name} ' || ${random(name)} % ${values}`;
const numbered = (count: number, make: (index: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));

const SALES = {
  office: choice('office', 12),
  sold_on: `DATE '2025-01-01' + (${random('day')} % 730)::INT`,
  quantity: `(1 + ${random('quantity')} % 50)::INT`,
};

/** Neither column is unique by itself. */
const LINES = { doc: 'i // 5', pos: '(i % 5)::INT' };

export const tall = (rows: number): Shape => ({ name: `tall-${rows}`, rows, keys: LINES, labels: SALES, measures: 6 });

export const wide = (rows: number): Shape => ({
  name: `wide-${rows}`,
  rows,
  keys: LINES,
  labels: {
    ...SALES,
    ...numbered(20, (index) => [`label_${index}`, choice(`label${index}`, 3 + 40 * index)]),
    ...numbered(5, (index) => [`date_${index}`, `DATE '2025-01-01' + (${random(`date${index}`)} % 730)::INT`]),
    ...numbered(7, (index) => [`count_${index}`, `(${random(`count${index}`)} % 1000)::INT`]),
  },
  measures: 120,
});

export const narrow = (rows: number): Shape => ({ ...tall(rows), name: `narrow-${rows}`, measures: 1 });
export const measuresOnly = (rows: number): Shape => ({
  ...tall(rows),
  name: `measures-${rows}`,
  labels: {},
  measures: 88,
});
export const inCents = (shape: Shape): Shape => ({ ...shape, name: `${shape.name}-cents`, cents: true });
export const vectors = (rows: number): Shape => ({
  ...narrow(rows),
  name: `vectors-${rows}`,
  labels: {},
  elements: 384,
});
export const keyless = (rows: number): Shape => ({
  name: `keyless-${rows}`,
  rows,
  keys: {},
  labels: { office: SALES.office },
  measures: 2,
});

export const textHeavy = (rows: number): Shape => ({
  name: `text-${rows}`,
  rows,
  keys: LINES,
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
 * `drift` has one column 10% off in one row of 41, and `shifted` every measure 2% off. `cent` has one row a cent off, as
 * has `phantoms`. `noise` has 70% of the tolerance on every value. `half` has lost half of its keys and gained as many.
 */
export function selectOf({ rows, keys, labels, measures, cents, elements }: Shape, variant: Variant): string {
  const stored = (index: number): string => {
    if (elements) {
      const values = `list_transform(range(${elements}), lambda k: hash(hash(i, k)) % 1000000000000 / 5e11 - 1)`;
      return variant === 'old' ? values : `${values}::FLOAT[]`;
    }
    let value = cents ? `(${random(index)} % 100000) / 1e2` : `(${random(index)} % 1000000000000) / 1e9`;
    if (variant === 'drift' && index === 0) value += ` * CASE WHEN ${random('drift')} % 41 = 0 THEN 1.1 ELSE 1 END`;
    if (variant === 'shifted') value += ' * 1.02';
    if (['cent', 'phantoms'].includes(variant) && index === 0) value += ` + (i = ${rows >> 1})::INT / 100`;
    if (variant === 'noise') return `${value} * (1 + 7e-7 * (1 - 2 * (${random('sign')} % 2)::INT))`;
    if (cents) return `(${value})::${variant === 'old' ? 'FLOAT' : 'DECIMAL(18,2)'}`;
    return variant === 'old' ? value : `(${value})::DECIMAL(18,6)`;
  };
  const measure = (index: number): [string, string] => [`amount_${index}`, stored(index)];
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
