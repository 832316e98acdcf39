// `driftscope compare` beside one read of every column and a bare join, each as a whole process.
import assert from 'node:assert';
import {
  asCsv,
  columnsOf,
  fileOf,
  PHANTOMS,
  type Shape,
  tall,
  textHeavy,
  uuidKeys,
  type Variant,
  wide,
} from './data.ts';
import { CLI, DUCKDB, heading, inTurns, ratio, row, seconds, timed } from './measure.ts';

type Case = { title: string; shape: Shape; variant: Variant; guess?: boolean; times?: number };

/** The cheapest aggregates that Parquet's own statistics cannot answer. */
function readOnce(shape: Shape, paths: string[]): string {
  const { keys, labels, measures } = columnsOf(shape);
  const sums = [
    ...[...keys, ...labels].map((name) => `bit_xor(hash(${name}))`),
    ...measures.map((name) => `sum(${name})`),
  ];
  return paths.map((path) => `SELECT ${sums.join(', ')} FROM '${path}'`).join(';');
}

function join(shape: Shape, [old, next]: string[]): string {
  const { keys, labels, measures } = columnsOf(shape);
  const tests = [
    `o.${keys[0]} IS NULL`,
    `n.${keys[0]} IS NULL`,
    ...labels.map((name) => `o.${name} IS DISTINCT FROM n.${name}`),
    ...measures.map((name) => `abs(o.${name} - n.${name}) > greatest(1e-6 * abs(o.${name}), 5e-7)`),
  ];
  return `SELECT ${tests.map((test) => `count_if(${test})`).join(', ')} FROM '${old}' o FULL JOIN '${next}' n USING (${keys})`;
}

async function measure({ title, shape, variant, guess, times = 3 }: Case): Promise<void> {
  const paths = [await fileOf(shape, 'old'), await fileOf(shape, variant)];
  const { keys } = columnsOf(shape);
  const { compare, floor, joined } = await inTurns(times, {
    compare: () => timed([CLI, 'compare', ...paths, '--format', 'json', ...(guess ? [] : ['--key', keys.join()])]),
    floor: () => timed([DUCKDB, readOnce(shape, paths)]),
    joined: () => timed([DUCKDB, join(shape, paths)]),
  });

  // A time counts only if the answer is right.
  const [table] = JSON.parse(compare.stdout).tables;
  assert.equal(table.status, ['agree', 'noise'].includes(variant) ? 'PASS' : 'FAIL', table.error);
  assert.deepEqual(
    [table.key.columns, table.key.only_new],
    [keys, { phantoms: PHANTOMS, half: shape.rows / 2 }[variant] ?? 0],
  );
  const differing = table.columns.filter((column) => column.differing_rows).map(({ name }) => name);
  const planted = {
    old: [],
    agree: [],
    noise: [],
    half: [],
    drift: ['amount_0', 'amount_1'].slice(0, shape.measures),
    phantoms: ['amount_1'],
  };
  assert.deepEqual(differing, planted[variant]);

  const against = joined.code === 0 ? [seconds(joined), ratio(compare, joined)] : ['failed', ''];
  row(title, seconds(compare), `${compare.gigabytes.toFixed(2)} GB`, seconds(floor), ratio(compare, floor), ...against);
}

const MILLION = 1_000_000;

const CASES: Record<string, Case[]> = {
  main: [
    { title: '10 million × 12, agree', shape: tall(10 * MILLION), variant: 'agree' },
    { title: '10 million × 12, drift', shape: tall(10 * MILLION), variant: 'drift' },
    { title: '1 million × 157, agree', shape: wide(MILLION), variant: 'agree' },
    { title: '1 million × 157, drift', shape: wide(MILLION), variant: 'drift' },
  ],
  shapes: [
    { title: '10 million × 12, no key given', shape: tall(10 * MILLION), variant: 'agree', guess: true },
    { title: '1 million × 157, no key given', shape: wide(MILLION), variant: 'agree', guess: true },
    { title: '10 million × 12, noise on every value', shape: tall(10 * MILLION), variant: 'noise' },
    { title: '4 million × 12, half the keys one-sided', shape: tall(4 * MILLION), variant: 'half' },
    { title: '10 million × 12, UUID keys', shape: uuidKeys(10 * MILLION), variant: 'agree' },
    { title: '3 million × 12, text-heavy', shape: textHeavy(3 * MILLION), variant: 'agree' },
    { title: '2 million × 12, CSV', shape: asCsv(tall(2 * MILLION)), variant: 'agree' },
    { title: '1,000 × 12', shape: tall(1000), variant: 'agree', times: 9 },
  ],
  large: [
    {
      title: '35 million × 12, 398,000 phantoms and one cent',
      shape: tall(35 * MILLION),
      variant: 'phantoms',
      times: 1,
    },
    { title: '9.5 million × 157, agree', shape: wide(9.5 * MILLION), variant: 'agree', times: 1 },
    { title: '100 million × 12, agree', shape: tall(100 * MILLION), variant: 'agree', times: 1 },
  ],
};

export async function benchCompare(group: string): Promise<void> {
  heading('Table', '`compare`', 'Memory', 'One read', '÷ read', 'Join', '÷ join');
  for (const each of CASES[group] ?? []) await measure(each);
}
