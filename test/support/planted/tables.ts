// Random tables with faults planted in them. What is true of each comes from here, and never from the engine.
import { noise } from '../compare.ts';
import { type Random, randomFrom } from '../property/random.ts';

/** `columns` is empty for a fault that is everywhere, or in rows picked at random. */
export type Where = { sql: string; columns: string[]; size: number };

/** `says` is the cause's brief, where it holds a constant. `other` is the column of a swap or a follower. */
export type Planted = { column: string; kind: string; says?: string; other?: string; where: Where };

export type PlantedTable = { old: string; new: string; planted: Planted[] };

const NAMES = {
  day: ['booked_on', 'order_date', 'day'],
  few: ['currency', 'region', 'plan'],
  two: ['channel', 'cabin', 'tier'],
  many: ['office', 'product', 'carrier'],
  flag: ['corporate', 'is_member', 'refundable'],
  minutes: ['delay', 'wait', 'points'],
  size: ['weight', 'basket', 'distance'],
  signed: ['qty', 'adjustment', 'stock'],
  note: ['coupon', 'remark', 'referrer'],
  money: ['fare', 'amount', 'revenue'],
  time: ['shipped_at', 'seen', 'closed_ts'],
  text: ['customer', 'title', 'street'],
  gaps: ['score', 'bonus', 'discount'],
  weekday: ['dow', 'd', 'slot'],
  left: ['origin_lat', 'debit', 'low'],
  right: ['origin_lon', 'credit', 'high'],
  net: ['net', 'base', 'price'],
  rate: ['tax_rate', 'vat', 'pct'],
  part: ['tax', 'levy', 'fee'],
  whole: ['total', 'gross', 'due'],
};

type Role = keyof typeof NAMES;
type Names = Record<Role, string>;
type Draw = (salt: string) => string;

function columnsOf(draw: Draw): Partial<Record<Role, string>> {
  const below = (salt: string, limit: number) => `floor(${draw(salt)} * ${limit})::INT`;
  const money = (salt: string, most: number) => `(1 + ${draw(salt)} * ${most})::DECIMAL(18, 2)`;
  return {
    day: `DATE '2026-01-01' + ${below('day', 365)}`,
    few: `['GBP', 'EUR', 'USD', 'JPY', 'CHF'][1 + ${below('few', 5)}]`,
    two: `CASE WHEN ${draw('two')} < 0.3 THEN 'agent' ELSE 'web' END`,
    many: `'v' || ${below('many', 25)}`,
    flag: `${draw('flag')} < 0.25`,
    minutes: `CASE WHEN ${draw('spike')} < 0.03 THEN 15 ELSE ${below('minutes', 900)} END`,
    size: money('size', 2000),
    signed: `${below('signed', 40)} - 4`,
    note: `CASE WHEN ${draw('note')} > 0.15 THEN md5(i::VARCHAR) END`,
    money: money('money', 900),
    time: `TIMESTAMP '2025-01-01' + to_seconds(${below('time', 3e7)})`,
    text: `'Name ' || md5((i + 1)::VARCHAR)[:12]`,
    gaps: `CASE WHEN ${draw('gap')} < 0.5 THEN ${money('gaps', 90)} END`,
    weekday: `1 + ${below('weekday', 7)}`,
    left: money('left', 500),
    right: money('right', 500),
    net: money('net', 700),
    rate: `[0.05, 0.1, 0.2][1 + ${below('rate', 3)}]::DECIMAL(6, 3)`,
  };
}

function slicesOf(random: Random, names: Names, draw: Draw): Where[] {
  const on = (role: Role, test: string, size: number): Where => ({
    sql: `${names[role]} ${test}`,
    columns: [names[role]],
    size,
  });
  const and = (a: Where, b: Where): Where => ({
    sql: `${a.sql} AND ${b.sql}`,
    columns: [...a.columns, ...b.columns],
    size: a.size * b.size,
  });
  const month = 2 + random.below(9);
  const least = random.pick([1000, 1500, 1750]);
  const few = on('few', `= '${random.pick(['GBP', 'EUR', 'JPY'])}'`, 0.2);
  const [agent, flag] = [on('two', "= 'agent'", 0.3), on('flag', '= true', 0.25)];
  const inMonth = on('day', `BETWEEN make_date(2026, ${month}, 1) AND last_day(make_date(2026, ${month}, 1))`, 1 / 12);
  const [large, missing] = [on('size', `>= ${least}`, 1 - least / 2000), on('note', 'IS NULL', 0.15)];
  return [
    few,
    agent,
    on('many', `= 'v${random.below(25)}'`, 0.04),
    inMonth,
    on('day', `>= make_date(2026, ${month + 2}, 10)`, (10.7 - month) / 12),
    on('minutes', '= 15', 0.03),
    large,
    on('signed', '< 0', 0.1),
    missing,
    and(agent, inMonth),
    and(few, flag),
    and(agent, flag),
    and(few, large),
    and(flag, missing),
    { sql: `${draw(`scatter${random.below(1e6)}`)} < 0.1`, columns: [], size: 0.1 },
  ];
}

type Fault = { kind: string; says?: string; change: (value: string) => string };

/** For each role, groups of faults. Two faults in one column come from two groups, and are made in their order. */
function faultsOf(random: Random): Partial<Record<Role, Fault[][]>> {
  const factor = random.pick([100, 2, 1.19, 0.5]);
  const offset = random.pick([5, 12.5, -3, 0.25]);
  const hours = random.pick([1, 2, -5, 24]);
  const lost = { kind: 'became_null', change: () => 'NULL' };
  const times = (by: number) => ({
    kind: 'constant_factor',
    says: `×${by}`,
    change: (value) => `round(${value} * ${by}, 2)`,
  });
  const plus = (by: number) => ({
    kind: 'constant_offset',
    says: by > 0 ? `+${by}` : `${by}`,
    change: (value) => `${value} + ${by}`,
  });
  return {
    money: [
      [times(factor), { kind: 'sign_flip', change: (value) => `-(${value})` }],
      [plus(offset)],
      [
        times(10),
        { kind: 'rounded', change: (value) => `round(${value})` },
        { kind: 'truncated', change: (value) => `trunc(${value})` },
        lost,
      ],
    ],
    time: [
      [{ kind: 'time_shift', change: (value) => `${value} + to_hours(${hours})` }],
      [{ kind: 'truncated_to_day', change: (value) => `date_trunc('day', ${value})` }, lost],
    ],
    text: [
      [
        { kind: 'letter_case', change: (value) => `upper(${value})` },
        { kind: 'whitespace', change: (value) => `${value} || '  '` },
      ],
      [{ kind: 'truncated', change: (value) => `left(${value}, 9)` }, lost],
    ],
    gaps: [[{ kind: 'null_to_default', change: (value) => `coalesce(${value}, 0)` }]],
    weekday: [[{ kind: 'constant_offset', says: 'weekdays renumbered', change: (value) => `${value} % 7 + 1` }]],
    rate: [[plus(0.025), { ...times(2), change: (value) => `${value} * 2` }]],
    left: [[{ kind: 'swapped_with', change: (value) => value }]],
  };
}

function noisesOf(draw: Draw): [Role, (value: string) => string][] {
  const steps = (salt: string) => `(floor(${draw(`steps ${salt}`)} * 11)::INT - 5)`;
  return [
    ['money', () => `(${draw('other')} * 900)::DECIMAL(18, 2)`],
    ['money', (value) => `round(${value} * (0.9 + 0.2 * ${draw('other')}), 2)::DECIMAL(18, 2)`],
    ['money', (value) => `${value} + ${steps('money')} * 0.01`],
    ['signed', (value) => `${value} + ${steps('signed')}`],
    ['weekday', () => `1 + floor(${draw('other day')} * 7)::INT`],
    ['time', (value) => `${value} + to_hours(7 * ${steps('time')})`],
    ['text', () => `md5((${draw('other')})::VARCHAR)`],
    ['many', () => `'v' || floor(${draw('other code')} * 25)::INT`],
  ];
}

/** A fault is planted only in a slice that should hold this many rows. */
const LEAST_ROWS = 25;

/** With no `faults`, two columns get random differences in the same random rows. */
export function plantedTable(seed: number, faults: 0 | 1 | 2): PlantedTable {
  const random = randomFrom(seed);
  const draw: Draw = (salt) => noise(`${seed} ${salt}`);
  const names = Object.fromEntries(Object.entries(NAMES).map(([role, some]) => [role, random.pick(some)])) as Names;
  const rows = random.pick([600, 1500, 4000, 12_000]);
  const slices = random.shuffled(slicesOf(random, names, draw)).filter(({ size }) => size * rows >= LEAST_ROWS);
  const changed: Partial<Record<Role, string>> = {};
  const change = (role: Role, where: string, how: (value: string) => string) => {
    const value = changed[role] ?? names[role];
    changed[role] = `(CASE WHEN ${where} THEN ${how(value)} ELSE ${value} END)`;
  };

  const planted: Planted[] = [];
  const all = faultsOf(random);
  function plant(role: Role, { kind, says, change: how }: Fault, where: Where) {
    const expect = (each: Role, cause: Partial<Planted>) =>
      planted.push({ column: names[each], kind, where, ...cause });
    if (kind === 'swapped_with') {
      for (const [one, other] of [
        ['left', 'right'],
        ['right', 'left'],
      ] as const) {
        change(one, where.sql, () => names[other]);
        expect(one, { other: names[other] });
      }
      return;
    }
    change(role, where.sql, how);
    expect(role, { says });
    if (role === 'rate')
      for (const each of ['part', 'whole'] as const) expect(each, { kind: 'follows', other: names.rate });
  }

  const roles = random.shuffled(Object.keys(all) as Role[]);
  if (faults === 2 && random.chance(0.7)) {
    const role = random.pick(['money', 'money', 'money', 'time', 'text'] as const);
    const groups = all[role];
    // The second fault could wipe out every trace of a first that lay wholly inside it.
    if (slices[0].sql.includes(slices[1].sql)) [slices[0], slices[1]] = [slices[1], slices[0]];
    const skipped = groups.length > 2 ? random.pick(groups) : undefined;
    for (const [at, group] of groups.filter((each) => each !== skipped).entries())
      plant(role, random.pick(group), slices[at]);
  } else {
    if (random.chance(0.1)) slices[0] = { sql: 'true', columns: [], size: 1 };
    for (const [at, role] of roles.slice(0, faults).entries()) plant(role, random.pick(all[role].flat()), slices[at]);
  }

  // Some faults have random differences beside them, in the same column.
  const noises = random.shuffled(noisesOf(draw));
  const beside = random.chance(0.25) ? noises.filter(([role]) => changed[role] && role !== 'weekday').slice(0, 1) : [];
  const scattered = `${draw('noise')} < ${random.pick(faults ? [0.005, 0.02] : [0.005, 0.02, 0.1, 0.5, 1])}`;
  const twoColumns = [noises[0], noises.find(([role]) => role !== noises[0][0])];
  for (const [role, how] of faults ? beside : twoColumns) change(role, scattered, how);

  const columns = Object.entries(columnsOf(draw)).map(([role, sql]) => `${sql} AS ${names[role]}`);
  const fillers = Array.from(
    { length: random.pick([0, 0, 3, 12]) },
    (_, at) => `floor(${draw(`x${at}`)} * ${3 ** (1 + (at % 7))})::INT AS x${at}`,
  );
  const source = `SELECT i, ${[...columns, ...fillers].join(', ')} FROM range(${rows}) r(i)`;
  const order = random.shuffled([...Object.values(names), ...fillers.map((_, at) => `x${at}`)]).join(', ');
  const part = `round(${names.net} * ${names.rate}, 2)`;
  const finished = (from: string) =>
    `SELECT i, ${order} FROM (SELECT *, ${part} AS ${names.part}, ${names.net} + ${part} AS ${names.whole} FROM (${from}))`;
  const replaced = Object.entries(changed).map(([role, sql]) => `${sql} AS ${names[role]}`);
  return {
    old: finished(source),
    new: finished(`SELECT * REPLACE (${replaced.join(', ')}) FROM (${source})`),
    planted,
  };
}
