// Ways to spoil the new side of a pair.
import type { Kind } from './columns.ts';
import type { Random } from './random.ts';
import type { Pair, Row, Value } from './tables.ts';

/** In the last column, whose values are the key's: faults that a checksum misses if key and value can trade places. */
export function plantInKeyDomain(random: Random, pair: Pair): void {
  const last = pair.kinds.length - 1;
  const before = pair.new.map(({ key, values }) => ({
    group: String(key.slice(0, -1)),
    key: key.at(-1),
    value: values[last],
  }));
  const inverse = random.chance(0.5);
  for (const [index, row] of pair.new.entries()) {
    const group = before.filter((other) => other.group === before[index]?.group);
    const source = inverse
      ? group.find(({ value }) => value === row.key.at(-1))?.key
      : group.at(-1 - group.indexOf(before[index] as (typeof group)[number]))?.value;
    row.values[last] = source as Value;
  }
}

export function plant(random: Random, pair: Pair, freshRows: () => [Row, Row]): void {
  const column = random.below(pair.kinds.length);
  const kind = pair.kinds[column] as Kind;
  const many = random.pick([1, 1, 2, Math.ceil(pair.new.length / 3), pair.new.length]);
  const rows = random.shuffled(pair.new).slice(0, many);
  const change = (to: (value: Value) => Value, at = column) => {
    for (const row of rows) row.values[at] = to(row.values[at] as Value);
  };
  const nudge = (at = column) => {
    const { nudge: near, make } = pair.kinds[at] as Kind;
    change((value) => (value !== null && near ? near(value) : make()[1]), at);
  };
  const trade = () => {
    // Under a repeated key where there is one, since only whole rows can show that.
    for (const a of rows) {
      const b = pair.new.find((row) => row !== a && String(row.key) === String(a.key)) ?? random.pick(pair.new);
      [a.values[column], b.values[column]] = [b.values[column] as Value, a.values[column] as Value];
    }
  };
  random.pick([
    () => change(() => kind.make()[1]),
    () => change(() => null),
    () => nudge(),
    () => nudge(),
    () => nudge(),
    () => {
      for (const at of pair.kinds.keys()) nudge(at);
    },
    trade,
    trade,
    () => pair.new.splice(random.below(pair.new.length), many),
    () => pair.new.push(...Array.from({ length: many }, () => freshRows()[1])),
    () => pair.old.push(freshRows()[0]),
    () => pair.new.push(...rows.map(({ key, values }) => ({ key, values: [...values] }))),
  ])();
}
