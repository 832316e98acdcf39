import type { TableSpec } from '../../../src/model/spec.ts';
import { singleQuoted } from '../../../src/queries/sql.ts';
import { type Kind, keyText, randomKinds } from './columns.ts';
import { plant, plantInKeyDomain } from './faults.ts';
import { type Random, randomFrom } from './random.ts';

export type Value = string | null;
export type Row = { key: Value[]; values: Value[] };
export type Pair = {
  keyTypes: [string, string][];
  kinds: Kind[];
  old: Row[];
  new: Row[];
  /** Set on the table, or on each column if `own`. */
  tolerance?: { value: number; own: boolean };
};

const INTEGER: [string, string] = ['INTEGER', 'INTEGER'];
const TEXT: [string, string] = ['VARCHAR', 'VARCHAR'];

const KEYS: [Pair['keyTypes'], (index: number) => Value[]][] = [
  [[INTEGER], (index) => [String(index)]],
  [[['INTEGER', 'BIGINT']], (index) => [index === 7 ? null : String(index - 5)]],
  [[INTEGER, INTEGER], (index) => [String(index >> 2), String(1 + (index % 4))]],
  [[INTEGER, INTEGER, INTEGER], (index) => [index >> 4, (index >> 2) % 4, index % 4].map(String)],
  [[INTEGER, ['BOOLEAN', 'BOOLEAN']], (index) => [String(index >> 1), String(index % 2 === 1)]],
  [[['BIGINT', 'DECIMAL(20,2)']], (index) => [String(index * 1000)]],
  [[TEXT], (index) => [keyText(index)]],
  // ('ab', 'c') and ('a', 'bc') are two keys.
  [[TEXT, TEXT], (index) => [`k${index >> 2}${'abc'.slice(0, index % 4)}`, 'abc'.slice(index % 4) || null]],
];

/** Adds a column that holds the key's last column in another order, as a rank does. */
function addRanks(random: Random, pair: Pair): void {
  const type = pair.keyTypes.at(-1)?.[0] as string;
  const groups = new Map<string, number[]>();
  for (const [index, { key }] of pair.old.entries()) {
    groups.set(String(key.slice(0, -1)), [...(groups.get(String(key.slice(0, -1))) ?? []), index]);
  }
  const lastOf = (index: number) => pair.old[index]?.key.at(-1) as Value;
  const order = random.pick([(indexes: number[]) => indexes, random.shuffled]);
  for (const indexes of groups.values()) {
    for (const [at, other] of order(indexes).entries()) {
      for (const rows of [pair.old, pair.new]) rows[indexes[at] as number]?.values.push(lastOf(other));
    }
  }
  const make = () => Array(2).fill(lastOf(random.below(pair.old.length)) ?? null) as [string, string];
  pair.kinds.push({ types: [type, type], family: /INT/.test(type) ? 'integer' : 'exact', make });
}

/** A table and its copy after a move, with a few random differences planted in most. */
export function randomPair(seed: number): Pair {
  const random = randomFrom(seed);
  const [keyTypes, keyOf] = random.pick(KEYS);
  const kinds = randomKinds(random);
  const count = random.pick([0, 1, 2, 3, 8, 40, 40, 40, 150, 150, 400]);
  const distinct = random.chance(0.3) ? Math.ceil(count * random.pick([0.2, 0.5, 0.9])) : count;
  const nulls = random.pick([0, 0.1]);
  const rowsFor = (index: number) => {
    const cells = kinds.map((kind) => (random.chance(nulls) ? [null, null] : kind.make()));
    return [0, 1].map((side) => ({ key: keyOf(index), values: cells.map((cell) => cell[side] as Value) })) as [
      Row,
      Row,
    ];
  };
  const both = Array.from({ length: count }, (_, index) => rowsFor(index % distinct));
  const pair: Pair = { keyTypes, kinds, old: both.map(([row]) => row), new: both.map(([, row]) => row) };
  if (random.chance(0.2)) pair.tolerance = { value: random.pick([0, 1e-9, 1e-6, 1e-3]), own: random.chance(0.5) };

  if (random.chance(0.3)) {
    addRanks(random, pair);
    if (random.chance(0.7)) plantInKeyDomain(random, pair);
  }
  let fresh = count;
  for (let faults = random.pick([0, 0, 1, 1, 1, 2, 3]); faults > 0; faults--)
    plant(random, pair, () => rowsFor(fresh++));
  return { ...pair, new: random.shuffled(pair.new) };
}

const keyNames = (pair: Pair) => pair.keyTypes.map((_, index) => `k${index}`);

export function settingsOf(pair: Pair): Partial<TableSpec> {
  const { value: tolerance, own } = pair.tolerance ?? {};
  const columns = Object.fromEntries(pair.kinds.map((_, index) => [`c${index}`, { tolerance }]));
  return { key: { columns: keyNames(pair), source: 'pinned' }, ...(own ? { columns } : { tolerance }) };
}

/** A DuckDB SELECT that gives one side. */
export function selectOf(pair: Pair, side: 'old' | 'new'): string {
  const at = side === 'old' ? 0 : 1;
  const names = [...keyNames(pair), ...pair.kinds.map((_, index) => `c${index}`)];
  const types = [...pair.keyTypes, ...pair.kinds.map((kind) => kind.types)].map((both) => both[at]);
  const rows = pair[side].map(({ key, values }) => [...key, ...values]);
  const list = (index: number) => singleQuoted(JSON.stringify(rows.map((row) => row[index])));
  return `SELECT ${names.map((name, index) => `unnest(from_json(${list(index)}, '["VARCHAR"]'))::${types[index]} AS ${name}`).join(', ')}`;
}
