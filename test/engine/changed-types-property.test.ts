// Each cell is made to agree or to differ, so what is expected owes nothing to the engine.
// PROPERTY_PAIRS and PROPERTY_SEED run it at length, or again from one seed.
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { differingOf, exportOf, localSides, never, pinned, portable } from '../support/compare.ts';
import { type Random, randomFrom } from '../support/property/random.ts';

/** A value as its type reads it, texts that stand for it, and texts that do not. */
type Made = { value: string; same: string[]; other: string[] };

const day = (offset: number) => new Date(Date.UTC(1950, 0, 1 + offset)).toISOString().slice(0, 10);
const hex = (random: Random) => Array.from({ length: 32 }, () => random.below(16).toString(16)).join('');
const dashed = (digits: string) => digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

function moment(random: Random, micros: string): Made {
  const time = Date.UTC(random.pick([1960, 2026, 9998]), 0, 1) + 1000 * random.below(3e7) + 1 + random.below(998);
  const iso = (shift = 0) => new Date(time + shift).toISOString().slice(0, -1);
  const finer = micros ? `${micros}4` : '999';
  return {
    value: iso() + micros,
    same: [`${iso()}${micros}Z`, iso().replace('T', ' '), `${iso(-19_800_000)}${micros}-05:30`, iso() + finer],
    other: [
      `${iso()}${micros}+01`,
      iso(2),
      iso(-1),
      iso().slice(0, 19),
      `${iso()} CET`,
      ...(micros ? [`${iso()}000`] : []),
    ],
  };
}

const KINDS: Record<string, (random: Random) => Made> = {
  BIGINT(random) {
    const n = BigInt(1 + random.below(1e6)) * random.pick([1n, -1n, 9_000_000_000_001n]);
    return { value: `${n}`, same: [`${n}`, `${n}.0`], other: [`${n + 1n}`, `0${n}`, `${n}.5`, `${n} `, `${n}e0`] };
  },
  'DECIMAL(12,2)'(random) {
    const value = `${random.pick(['', '-'])}${1 + random.below(500)}.${10 + random.below(90)}`;
    return { value, same: [value, `${value}00`, `${value}0000001`], other: [`${value}4`, value.replace('.', ',')] };
  },
  'DECIMAL(18,6)'(random) {
    const value = `0.${100_000 + random.below(900_000)}`;
    return {
      value,
      same: [value, value.slice(1), `${value}4`],
      other: [`${value}99`.replace('0.', '1.'), `0${value}`],
    };
  },
  DOUBLE(random) {
    const x = (random.next() + 0.1) * random.pick([1e-3, 1, -100]);
    return { value: `${x}`, same: [`${x}`, x.toExponential(), `${x * (1 + 1e-8)}`], other: [`${x * 1.001}`, 'NaN'] };
  },
  DATE(random) {
    const offset = random.below(40_000);
    const value = day(offset);
    return { value, same: [value, `${value}T00:00:00Z`], other: [day(offset + 1), `${value} 10:00`, value.slice(2)] };
  },
  TIMESTAMP_MS: (random) => moment(random, ''),
  TIMESTAMP: (random) => moment(random, String(100 + random.below(300))),
  BOOLEAN(random) {
    const [own, other] = random.shuffled([
      ['true', 'T', '1'],
      ['false', 'FALSE', '0'],
    ]) as [string[], string[]];
    return { value: own[0] as string, same: own, other: [...other, '2', 'yes'] };
  },
  UUID(random) {
    const value = dashed(hex(random));
    return { value, same: [value, value.toUpperCase()], other: [dashed(hex(random)), `${value}0`] };
  },
  BLOB(random) {
    const digits = hex(random);
    const same = [dashed(digits), dashed(digits).toUpperCase()];
    return { value: digits.replace(/../g, '\\x$&'), same, other: [dashed(hex(random)), digits] };
  },
  JSON(random) {
    const n = random.below(1000);
    const value = `{"a":${n},"b":["é",90071992547409930]}`;
    const same = [value, `{"b": ["\\u00e9", 9007199254740993e1], "a": ${n}.0}`];
    return { value, same, other: [value.replace('930', '931'), value.replace(`${n}`, `"${n}"`), value.slice(1)] };
  },
  'STRUCT(n INTEGER, x DOUBLE[])'(random) {
    const n = random.below(1000);
    return {
      value: `{n: ${n}, x: [0.5, NULL]}`,
      same: [`{"n":${n},"x":[0.5,null]}`, `{"x": [0.50000000001, null], "N": ${n}}`],
      other: [`{"n":${n},"x":[0.5]}`, `{"n":${n + 1},"x":[0.5,null]}`, `{"n":${n},"x":[0.5,null],"y":1}`],
    };
  },
};

const literal = (text: string | null) => (text === null ? 'NULL' : `'${text}'`);

/** Some columns are clean, and some differ only in text against NULL, which a cast that gives NULL would miss. */
function randomColumn(random: Random, type: string, keys: number) {
  const [faults, onlyJunk] = [random.pick([0, 0.02, 0.3]), random.chance(0.4)];
  const spelling = random.chance(0.5) ? random.below(12) : undefined;
  return Array.from({ length: keys }, () => {
    const { value, same, other } = (KINDS[type] as (random: Random) => Made)(random);
    const junk = [random.pick(['abc', '', '?', 'a,"b']), null];
    const differs = random.chance(faults);
    const agreeing = [same[(spelling ?? random.below(12)) % same.length], value];
    const wrong = onlyJunk
      ? junk
      : random.pick([junk, [null, value], [same[0], null], [random.pick(other), value], [random.pick(other), value]]);
    const [text = null, typed = null] = differs ? wrong : random.chance(0.1) ? [] : agreeing;
    return { text, typed, differs };
  });
}

const first = Number(process.env.PROPERTY_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.PROPERTY_PAIRS ?? 12) }, (_, index) => first + index);
const TYPES = Object.keys(KINDS);
const KEYS = 120;

test.each(seeds)('changed types %i: each way finds the planted rows and no others', async (seed) => {
  const random = randomFrom(seed);
  const types = [0, 1, 2, 3].map((at) => TYPES[(4 * seed + at) % TYPES.length] as string);
  const columns = types.map((type) => randomColumn(random, type, KEYS));
  const copies = seed % 4 === 0 ? 2 : 1;
  const select = (form: 'text' | 'typed') => {
    const rows = Array.from({ length: KEYS }, (_, key) => [
      key,
      ...columns.map((cells) => literal(cells[key]?.[form] ?? null)),
    ]);
    const typed = ['BIGINT', ...types].map((type, at) => `col${at}::${form === 'text' ? 'VARCHAR' : type} AS c${at}`);
    return `SELECT ${typed} FROM (VALUES (${rows.join('), (')})) v, range(${copies})`;
  };
  const planted = columns.flatMap((cells, at) =>
    cells.flatMap(({ differs }, key) => (differs ? `c${at + 1} ${key}` : [])),
  );
  const sides = await (seed % 2
    ? localSides(select('text'), select('typed'))
    : localSides(select('typed'), select('text')));

  for (const way of ['checksum', 'join', 'stream', 'held'] as const) {
    const drivers = way === 'join' || random.chance(0.5) ? sides : { ...sides, new: portable(sides.new) };
    const limits = { ...limitsFor(drivers.new.remote), ways: [way], bucketRows: 8 };
    const failed: string[] = [];
    const listener = ({ query }) => query?.state === 'failed' && failed.push(query.sql);
    const comparison = createComparison(drivers, { name: 't', ...pinned('c0') }, listener, limits);
    const result = await comparison.run(never);
    expect([failed, result.error, result.key?.matched], way).toEqual([[], undefined, KEYS]);
    const counts = columns.map((cells, at) => [`c${at + 1}`, cells.filter(({ differs }) => differs).length]);
    expect(differingOf(result), `${way} ${types}`).toEqual(Object.fromEntries(counts.filter(([, count]) => count)));
    const lines = (await exportOf(comparison)).map((line) => `${line.column} ${line.key[0]}`);
    expect(lines.sort(), way).toEqual(planted.toSorted());
  }
});
