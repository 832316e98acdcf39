// Kinds of column for random tables. A value is the text that DuckDB casts to the side's type.
import { Decimal as Base } from 'decimal.js';
import type { Random } from './random.ts';

export const Decimal = Base.clone({ precision: 120 });

export type Kind = {
  types: [string, string];
  /** How the oracle compares it. */
  family: 'integer' | 'fraction' | 'time' | 'exact';
  /** An old value and what a faithful move makes of it. */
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
    // Toward zero, so that several nudges still fit the type.
    nudge: (value) => String(BigInt(value) + random.pick([1n, -1n, (BigInt(value) > 100n ? -1n : 1n) * 2n ** 30n])),
  };
}

/** A few values, which other columns and the keys hold too. */
function smallIntegers(random: Random): Kind {
  const size = random.pick([2, 3, 5]);
  return {
    types: random.pick([
      ['INTEGER', 'INTEGER'],
      ['INTEGER', 'BIGINT'],
    ]),
    family: 'integer',
    make: () => same(String(random.below(size))),
    nudge: (value) => String(size - 1 - Number(value)),
  };
}

const booleans = (random: Random): Kind => ({
  types: ['BOOLEAN', 'BOOLEAN'],
  family: 'exact',
  make: () => same(random.pick(['true', 'false'])),
  nudge: (value) => String(value !== 'true'),
});

type Amount = InstanceType<typeof Decimal>;

export const scaleOf = (type: string) => Number(/,(\d+)\)/.exec(type)?.[1] ?? 0);

function storedAs(type: string, value: Amount): string {
  if (type === 'DOUBLE') return String(value.toNumber());
  if (type === 'FLOAT') return String(Math.fround(value.toNumber()));
  return value.toFixed(scaleOf(type)).replace(/^-(?=[0.]*$)/, '');
}

/** Each with the largest size of value that both of its types hold. */
const FRACTION_TYPES: [string, string, number][] = [
  ['DOUBLE', 'DOUBLE', 1e16],
  ['DOUBLE', 'DOUBLE', 1e16],
  ['DOUBLE', 'FLOAT', 1e16],
  ['FLOAT', 'DECIMAL(18,2)', 1e13],
  ['DOUBLE', 'DECIMAL(18,2)', 1e13],
  ['DOUBLE', 'DECIMAL(18,6)', 1e7],
  ['DOUBLE', 'DECIMAL(38,18)', 1e16],
  ['DECIMAL(18,2)', 'DOUBLE', 1e13],
  ['DECIMAL(18,2)', 'DECIMAL(18,2)', 1e13],
  ['DECIMAL(18,2)', 'DECIMAL(38,4)', 1e13],
  ['DECIMAL(38,4)', 'DECIMAL(38,4)', 1e18],
  ['DECIMAL(38,10)', 'DECIMAL(18,6)', 1e7],
  ['BIGINT', 'DOUBLE', 1e18],
  ['BIGINT', 'FLOAT', 1e13],
  ['DECIMAL(38,0)', 'DOUBLE', 1e22],
  ['BIGINT', 'DECIMAL(38,4)', 1e18],
];

function fractions(random: Random): Kind {
  const [oldType, newType, largest] = random.pick(FRACTION_TYPES);
  const size = random.pick([1e-3, 1, 1e3, 3e4, 3e4, 1e7, 1e13, 1e16, 1e18, 1e22].filter((each) => each <= largest));
  const draw = () => {
    if (random.chance(0.1)) return new Decimal(0);
    const value = new Decimal(random.next() - 0.2)
      .times(size * (random.chance(0.05) ? 1e-3 : 1))
      .plus(size < 1e13 ? 0 : random.next());
    return random.chance(0.3) ? value.toDecimalPlaces(random.pick([2, 7])) : value;
  };
  // On every row. The larger ones are money on a large amount.
  const jitter = random.pick([0, 0, 0, 1e-15, 1e-12, 1e-9, 9e-7]);
  const noisy = (value: Amount) =>
    value.isZero() && jitter ? new Decimal(size * 1e-19) : value.times(1 + jitter * (2 * random.next() - 1));
  const special = oldType === 'DOUBLE' && newType === 'DOUBLE' && random.chance(0.3);
  // The contract leaves "typical magnitude" open, so no step is of about the size of the floor that it sets.
  const steps = [0.01, -0.01, 0.005, 0.004, 1, ...(size <= 1e3 ? [2e-6, 4e-7] : [])];
  const step = random.pick(steps);
  return {
    types: [oldType, newType],
    family: 'fraction',
    make() {
      if (special && random.chance(0.03)) return same(random.pick(['NaN', 'Infinity', '-Infinity', '1e300', '-0']));
      const value = storedAs(oldType, draw());
      return [value, storedAs(newType, noisy(new Decimal(value)))];
    },
    nudge(text) {
      const value = new Decimal(text);
      if (!value.isFinite()) return '1';
      return storedAs(
        newType,
        random.chance(0.7) ? value.plus(step) : value.times(random.pick([1 + 3e-6, 1 + 2e-3, -1])),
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
    // Two pairs that CRC-32 cannot tell apart.
    ['VARCHAR', () => random.pick(['codding', 'gnu', 'plumless', 'buckeroo'])],
    ['DATE', () => new Date((random.below(40_000) - 10_000) * 86_400_000).toISOString().slice(0, 10)],
    ['BLOB', () => random.pick(['', 'a', '\\x00', '\\xFF\\x00'])],
    ['INTEGER[]', () => `[${Array.from({ length: random.below(3) }, () => random.pick([1, 2, 'NULL'])).join(',')}]`],
    ['STRUCT(a DOUBLE, b VARCHAR)', () => `{a: ${digit()}.5, b: ${random.pick(['x', 'y', 'NULL'])}}`],
    ['MAP(VARCHAR, INTEGER)', () => `{a=${digit()}, b=${digit()}}`],
  ] as [string, () => string][]);
  return { types: [type, type], family: 'exact', make: () => same(make()) };
}

export function randomKinds(random: Random): Kind[] {
  // Columns of one small domain can trade values with each other.
  if (random.chance(0.15)) return Array(2 + random.below(4)).fill(random.pick([smallIntegers, booleans])(random));
  const makers = [
    integers,
    smallIntegers,
    booleans,
    fractions,
    fractions,
    fractions,
    fractions,
    timestamps,
    exact,
    exact,
  ];
  return Array.from({ length: 1 + random.below(4) }, () => random.pick(makers)(random));
}

export function keyText(index: number): string {
  return `${TEXTS[index % TEXTS.length]}${Math.floor(index / TEXTS.length) || ''}`;
}
