import { singleQuoted } from '../../../src/queries/sql.ts';
import { type Kind, keyText, randomKind } from './columns.ts';
import { type Random, randomFrom } from './random.ts';

export type Value = string | null;
export type Row = { key: Value[]; values: Value[] };
export type Pair = { keyTypes: [string, string][]; kinds: Kind[]; old: Row[]; new: Row[] };

const KEYS: [Pair['keyTypes'], (index: number) => Value[]][] = [
  [[['INTEGER', 'BIGINT']], (index) => [index === 7 ? null : String(index - 5)]],
  [[['BIGINT', 'DECIMAL(20,2)']], (index) => [String(index * 1000)]],
  [[['VARCHAR', 'VARCHAR']], (index) => [keyText(index)]],
  [
    [
      ['VARCHAR', 'VARCHAR'],
      ['VARCHAR', 'VARCHAR'],
    ],
    // ('ab', 'c') and ('a', 'bc') are two keys.
    (index) => [`k${index >> 2}${'abc'.slice(0, index % 4)}`, 'abc'.slice(index % 4) || null],
  ],
];

/** Two tables that agree by the contract, with a few random differences planted in most. */
export function randomPair(seed: number): Pair {
  const random = randomFrom(seed);
  const [keyTypes, keyOf] = random.pick(KEYS);
  const kinds = Array.from({ length: 1 + random.below(4) }, () => randomKind(random));
  const count = random.pick([0, 1, 3, 40, 40, 150, 150, 400]);
  const distinct = random.chance(0.25) ? Math.ceil(count * random.pick([0.2, 0.9])) : count;
  const nulls = random.pick([0, 0.1]);
  const rowsFor = (index: number) => {
    const cells = kinds.map((kind) => (random.chance(nulls) ? [null, null] : kind.make()));
    return [0, 1].map((side) => ({ key: keyOf(index), values: cells.map((cell) => cell[side] as Value) })) as [
      Row,
      Row,
    ];
  };
  const both = Array.from({ length: count }, (_, index) => rowsFor(index % distinct));
  const pair = { keyTypes, kinds, old: both.map(([row]) => row), new: both.map(([, row]) => row) };
  let fresh = count;
  for (let faults = random.pick([0, 1, 1, 1, 2, 3]); faults > 0; faults--) plant(random, pair, () => rowsFor(fresh++));
  return { ...pair, new: random.shuffled(pair.new) };
}

function plant(random: Random, pair: Pair, freshRows: () => [Row, Row]): void {
  const column = random.below(pair.kinds.length);
  const kind = pair.kinds[column] as Kind;
  const many = random.pick([1, 1, 2, Math.ceil(pair.new.length / 3)]);
  const rows = random.shuffled(pair.new).slice(0, many);
  const change = (to: (value: Value) => Value) => {
    for (const row of rows) row.values[column] = to(row.values[column] as Value);
  };
  random.pick([
    () => change(() => kind.make()[1]),
    () => change(() => null),
    () => change((value) => (value !== null && kind.nudge ? kind.nudge(value) : kind.make()[1])),
    () => change((value) => (value !== null && kind.nudge ? kind.nudge(value) : kind.make()[1])),
    () => {
      // Under a repeated key where there is one, since only whole rows can show that.
      const [a] = rows;
      const b = pair.new.find((row) => row !== a && String(row.key) === String(a?.key)) ?? random.pick(pair.new);
      if (a && b) [a.values[column], b.values[column]] = [b.values[column] as Value, a.values[column] as Value];
    },
    () => pair.new.splice(random.below(pair.new.length), many),
    () => pair.new.push(...Array.from({ length: many }, () => freshRows()[1])),
    () => pair.old.push(freshRows()[0]),
    () => pair.new.push(...rows.map(({ key, values }) => ({ key, values: [...values] }))),
  ])();
}

export const keyNames = (pair: Pair) => pair.keyTypes.map((_, index) => `k${index}`);

/** A DuckDB SELECT that gives one side. */
export function selectOf(pair: Pair, side: 'old' | 'new'): string {
  const at = side === 'old' ? 0 : 1;
  const names = [...keyNames(pair), ...pair.kinds.map((_, index) => `c${index}`)];
  const types = [...pair.keyTypes, ...pair.kinds.map((kind) => kind.types)].map((both) => both[at]);
  const rows = pair[side].map(({ key, values }) => [...key, ...values]);
  const list = (index: number) => singleQuoted(JSON.stringify(rows.map((row) => row[index])));
  return `SELECT ${names.map((name, index) => `unnest(from_json(${list(index)}, '["VARCHAR"]'))::${types[index]} AS ${name}`).join(', ')}`;
}
