// Kinds of column for random tables. A value is the text that DuckDB casts to the side's type.
import { Decimal as Base } from 'decimal.js';
import type { Random } from './random.ts';

export const Decimal = Base.clone({ precision: 120 });

export type Kind = {
  types: [string, string];
  /** How the oracle compares it. */
  family: 'integer' | 'fraction' | 'time' | 'exact';
  /** Half of the last place that the contract forgives. */
  halfUnit?: number;
  /** An old value and a new one that agrees with it. */
  make(): [string, string];
  /** A new value near this one, which may or may not still agree. */
  nudge?(value: string): string;
};

const same = (value: string): [string, string] => [value, value];

const TEXTS = [
  '',
  ' ',
  'a',
  'A',
  'a ',
  '\ufeffa',
  "o'x",
  '"q"',
  'back\\slash',
  'null',
  'a,b',
  '日本語',
  '🙂',
  'line\nbreak',
  '%_',
  'é',
  'e\u0301',
];

function integers(random: Random): Kind {
  const [types, digits] = random.pick([
    [['INTEGER', 'INTEGER'], 1],
    [['INTEGER', 'BIGINT'], 8],
    [['BIGINT', 'BIGINT'], 18],
    [['BIGINT', 'DECIMAL(38,0)'], 18],
    [['DECIMAL(30,0)', 'DECIMAL(38,0)'], 27],
  ] as [Kind['types'], number][]);
  const digitsOf = () => Array.from({ length: digits }, () => random.below(10)).join('');
  return {
    types,
    family: 'integer',
    make: () => same(String(BigInt(digitsOf()) * (random.chance(0.3) ? -1n : 1n))),
    nudge: (value) => String(BigInt(value) + random.pick([1n, -1n, 2n ** 30n])),
  };
}

function fractions(random: Random): Kind {
  const size = random.pick([1e-3, 1, 1e3, 1e7]);
  const draw = () => {
    if (random.chance(0.1)) return 0;
    const value = size * (random.next() - 0.2) * (random.chance(0.05) ? 1e-3 : 1);
    return random.chance(0.3) ? Number(value.toFixed(random.pick([2, 7]))) : value;
  };
  const fixed = (places: number) => (value: number | string) =>
    new Decimal(value).toFixed(places).replace(/^-(?=[0.]*$)/, '');
  const jitter = random.pick([0, 0, 1e-15, 1e-9, 9e-7]);
  const noisy = (value: number) =>
    value * (1 + jitter * (2 * random.next() - 1)) + (value === 0 && jitter ? size * 1e-17 : 0);
  const single = (value: number | string) => String(Math.fround(Number(value)));
  const [types, old, next, halfUnit] = random.pick([
    [['DOUBLE', 'DOUBLE'], String, (value) => String(Number(value))],
    [['DOUBLE', 'FLOAT'], String, single],
    [['DOUBLE', 'DECIMAL(18,6)'], String, fixed(6), 5e-7],
    [['DOUBLE', 'DECIMAL(38,18)'], String, fixed(18), 5e-19],
    [['DECIMAL(14,2)', 'DOUBLE'], fixed(2), (value) => String(Number(value))],
    [['DECIMAL(14,2)', 'DECIMAL(14,2)'], fixed(2), fixed(2)],
    [['DECIMAL(14,2)', 'DECIMAL(38,4)'], fixed(2), fixed(4)],
    [['DECIMAL(38,10)', 'DECIMAL(18,6)'], fixed(10), fixed(6), 5e-7],
    [['BIGINT', 'DOUBLE'], fixed(0), (value) => String(Number(value))],
  ] as [Kind['types'], (value: number) => string, (value: number | string) => string, number?][]);
  const special = types.every((type) => type === 'DOUBLE') && random.chance(0.3);
  return {
    types,
    family: 'fraction',
    halfUnit,
    make() {
      if (special && random.chance(0.03)) return same(random.pick(['NaN', 'Infinity', '-Infinity', '1e300', '-0']));
      const value = old(draw());
      return [value, next(jitter && !halfUnit && types[1] === 'DOUBLE' ? noisy(Number(value)) : value)];
    },
    nudge(value) {
      if (!Number.isFinite(Number(value))) return '1';
      return next(
        random.pick([Number(value) * (1 + 3e-6), Number(value) + 0.01, Number(value) + 2e-6, -Number(value)]),
      );
    },
  };
}

const moment = (micros: number) =>
  `${new Date(Math.floor(micros / 1000)).toISOString().slice(0, 23).replace('T', ' ')}${String(((micros % 1000) + 1000) % 1000).padStart(3, '0')}`;

export const microsOf = (text: string) =>
  Date.parse(`${text.slice(0, 23).replace(' ', 'T')}Z`) * 1000 + Number(text.slice(23));

/** Milliseconds on the old side, as in a Hive table, and microseconds on the new. */
function timestamps(random: Random): Kind {
  const shorten = random.pick([
    Math.floor,
    Math.round,
    (value: number) => random.pick([Math.floor, Math.round])(value),
  ]);
  return {
    types: ['TIMESTAMP_MS', 'TIMESTAMP'],
    family: 'time',
    make() {
      const micros = Math.floor((random.next() - 0.1) * 2e15);
      return [moment(shorten(micros / 1000) * 1000), moment(micros)];
    },
    nudge: (value) => moment(microsOf(value) + random.pick([700, -700, 2000, 3.6e9])),
  };
}

function exact(random: Random): Kind {
  const digit = () => random.below(10);
  const [type, make] = random.pick([
    ['VARCHAR', () => random.pick(TEXTS)],
    ['VARCHAR', () => `0000000${digit()}0000000${digit()}`],
    ['BOOLEAN', () => random.pick(['true', 'false'])],
    ['DATE', () => new Date((random.below(40_000) - 10_000) * 86_400_000).toISOString().slice(0, 10)],
    ['BLOB', () => random.pick(['', 'a', '\\x00', '\\xFF\\x00'])],
    ['INTEGER[]', () => `[${Array.from({ length: random.below(3) }, () => random.pick([1, 2, 'NULL'])).join(',')}]`],
    ['STRUCT(a DOUBLE, b VARCHAR)', () => `{a: ${digit()}.5, b: ${random.pick(['x', 'y', 'NULL'])}}`],
    ['MAP(VARCHAR, INTEGER)', () => `{a=${digit()}, b=${digit()}}`],
  ] as [string, () => string][]);
  return { types: [type, type], family: 'exact', make: () => same(make()) };
}

export function randomKind(random: Random): Kind {
  return random.pick([integers, fractions, fractions, fractions, timestamps, exact, exact])(random);
}

export function keyText(index: number): string {
  return `${TEXTS[index % TEXTS.length]}${Math.floor(index / TEXTS.length) || ''}`;
}
