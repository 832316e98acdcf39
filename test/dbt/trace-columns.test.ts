import { describe, expect, it } from 'vitest';
import { migrated, ported, ref } from './migrated.ts';

const CUSTOMERS = `select range as id, 1000 + range * 7 as credit, range % 4 as tier from range(2000)`;
const RIDES = `select range as id, range % 2000 as customer_id, ['GBP', 'EUR', 'USD'][1 + range % 3] as currency,
  cast(20 + range * 37 % 9000 / 100 as decimal(12, 2)) + 0.00 as amount, range % 30 as day from range(6000)`;

const fewCredits = ported(CUSTOMERS, '* 7 as', '* 7 + (case when range % 100 = 3 then 500 else 0 end) as');
const offByACent = ported(RIDES, '+ 0.00', '+ (case when range % 2 = 0 then 0.01 else 0 end)');
const doubled = ported(RIDES, '+ 0.00', '* (1 + range % 2)');
const lostRides = ported(RIDES, 'range(6000)', 'range(6000) where range % 50 <> 7');
const WAIVER = { column: 'amount', reason: 'rounding', ceiling: '100%', expires: '2999-01-01' };
const waived = { tables: { rides: { waivers: [WAIVER] } } };

const joined = (columns: string, rest = '') =>
  `select ${columns} from ${ref('rides')} r join ${ref('customers')} c on c.id = r.customer_id ${rest}`;
const tax = ported(`select id, round(amount * 0.20, 2) as tax from ${ref('rides')}`, '0.20', '0.25');

const lateRide = ported(RIDES, 'range(6000)', 'range(6001)');
const perCustomer = (columns: string) => `with sums as (
    select customer_id, count(*) as rides, sum(amount) as spent from ${ref('rides')} group by 1)
  select c.id, ${columns} from ${ref('customers')} c left join sums on sums.customer_id = c.id`;
const windowed = (value: string) => `select id, ${value} as v from ${ref('rides')} where id < 6000 or day = 0`;

/** The models, the config, and each root of `t` with the columns that start there. */
const CASES = {
  'credit limits that a fare does not read': [
    {
      customers: fewCredits,
      rides: RIDES,
      t: ported(joined('r.id, amount * 1 as fare', 'where tier >= 0'), '* 1', '* 100'),
    },
    {},
    { t: ['fare'] },
  ],
  'too few credit limits, though the fare reads them': [
    {
      customers: fewCredits,
      rides: RIDES,
      t: ported(joined('r.id, least(amount, credit) * 1 as fare'), '* 1', '* 100'),
    },
    {},
    { t: ['fare'] },
  ],
  'credit limits that are passed on': [
    { customers: fewCredits, rides: RIDES, t: joined('r.id, credit - amount as headroom') },
    {},
    { customers: ['credit'] },
  ],
  'a cent under a tax bug': [{ rides: offByACent, t: tax }, {}, { t: ['tax'] }],
  'a waived cent under a tax bug': [{ rides: offByACent, t: tax }, waived, { t: ['tax'] }],
  'a waived cent under a tax bug, masked': [
    { rides: offByACent, t: tax },
    { ...waived, defaults: { mask: true } },
    { t: ['tax'] },
  ],
  'a cent under a tax bug in daily sums': [
    {
      rides: offByACent,
      t: ported(
        `select day as id, sum(amount) * 0.2 as tax from ${ref('rides')} where amount > 0 group by 1`,
        '0.2',
        '0.25',
      ),
    },
    {},
    { t: ['tax'] },
  ],
  'a waived cent that adds up': [
    { rides: offByACent, t: `select day as id, sum(amount) as total from ${ref('rides')} group by 1` },
    waived,
    { rides: ['amount'] },
  ],
  'a cent that a change of unit magnifies': [
    { rides: offByACent, t: `select id, amount * 1000 as mills from ${ref('rides')}` },
    {},
    { rides: ['amount'] },
  ],
  'a cent that breaks an equality': [
    {
      rides: offByACent,
      t: `select id, cast(amount = 20 + id * 37 % 9000 * 0.01 as int) * 500 as bonus from ${ref('rides')}`,
    },
    {},
    { rides: ['amount'] },
  ],
  'a cent that changes a hash': [
    { rides: offByACent, t: `select id, hash(amount) >> 20 as digest from ${ref('rides')}` },
    {},
    { rides: ['amount'] },
  ],
  'a column that decides a filter': [
    { customers: fewCredits, rides: RIDES, t: joined('r.id, amount', 'where credit % 7 = 6') },
    {},
    { customers: ['credit'] },
  ],
  'a column that decides a group': [
    {
      rides: ported(RIDES, 'range % 30', '(range + 1) % 30'),
      t: `select day as id, sum(amount) as total from ${ref('rides')} group by day`,
    },
    {},
    { rides: ['day'] },
  ],
  'a column that decides a join': [
    { customers: CUSTOMERS, rides: ported(RIDES, 'range % 2000', 'range % 1999'), t: joined('r.id, credit') },
    {},
    { rides: ['customer_id'] },
  ],
  'lost rows under a sum': [
    { rides: lostRides, t: `select day as id, sum(amount) as total from ${ref('rides')} group by 1` },
    {},
    { rides: [] },
  ],
  'lost rows beside a fault of its own': [{ rides: lostRides, t: tax }, {}, { t: ['tax'], rides: [] }],
  'one column inherited and one its own': [
    {
      rides: doubled,
      t: ported(`select id, amount, day + 1 as due from ${ref('rides')} where id % 9 > 0`, '+ 1', '+ id % 9 // 8 + 1'),
    },
    {},
    { t: ['due'], rides: ['amount'] },
  ],
  'one late row under a fault in every sum': [
    { customers: CUSTOMERS, rides: lateRide, t: ported(perCustomer('rides + 0 as rides'), '+ 0', '+ 1') },
    {},
    { t: ['rides'] },
  ],
  'one late row that moves one sum': [
    { customers: CUSTOMERS, rides: lateRide, t: perCustomer('spent') },
    {},
    { rides: [] },
  ],
  'a cent under a moved threshold': [
    {
      customers: CUSTOMERS,
      rides: offByACent,
      t: ported(perCustomer("case when spent >= 200 then 'high' else 'low' end as band"), '200', '220'),
    },
    {},
    { t: ['band'] },
  ],
  'a cent under a window that looks the other way': [
    { rides: offByACent, t: ported(windowed('lag(amount) over (partition by day order by id)'), 'lag', 'lead') },
    waived,
    { t: ['v'] },
  ],
  'one late row in the total of a window': [
    { rides: lateRide, t: `select * from (${windowed('sum(amount) over (partition by currency)')}) where id < 6000` },
    {},
    { rides: [] },
  ],
  'one late row in a total that every row is given': [
    {
      customers: CUSTOMERS,
      rides: lateRide,
      t: `select id, (select max(id) from ${ref('rides')})::text as latest from ${ref('customers')}`,
    },
    {},
    { rides: [] },
  ],
  'a few credit limits that reach every daily sum': [
    { customers: fewCredits, rides: RIDES, t: joined('r.id % 7 as id, sum(credit) as cover', 'group by 1') },
    {},
    { customers: ['credit'] },
  ],
  'a flag that chooses among versions': [
    {
      versions: ported(
        'select range as id, range // 2 as item, range % 2 = 1 as latest, range * 3 as price from range(400)',
        '= 1',
        '= 0',
      ),
      t: `select item as id, price from ${ref('versions')} where latest`,
    },
    { keys: { versions: ['id', 'item'] } },
    { versions: ['latest'] },
  ],
  'one rate of many, which most rows use': [
    {
      rates: ported(
        "select coalesce(['GBP', 'EUR', 'USD'][1 + range], 'X' || range) as currency, 1.5 as rate from range(200)",
        '1.5',
        'case when range = 0 then 2.5 else 1.5 end',
      ),
      rides: RIDES,
      t: `select id, currency, amount * rate as local from ${ref('rides')} join ${ref('rates')} using (currency)`,
    },
    { keys: { rates: 'currency' } },
    { rates: ['rate'] },
  ],
  'a column that was renamed in the move': [
    {
      rides: { old: RIDES, new: doubled.new.replace('as amount', 'as amt') },
      t: ported(`select id, amount + 1 as fee from ${ref('rides')}`, 'amount', 'amt'),
    },
    { tables: { rides: { columns: { amount: { names: { new: 'amt' } } } } } },
    { rides: ['amount'] },
  ],
  'a column that the new SQL dropped': [
    { rides: doubled, t: ported(`select id, day, currency from ${ref('rides')}`, ', currency', '') },
    {},
    { t: ['currency'] },
  ],
  'a table in between that only the new side stores': [
    {
      rides: doubled,
      staged: { new: `select id, amount as gross, day from ${ref('rides')}` },
      t: { old: `select id, amount as gross from ${ref('rides')}`, new: `select id, gross from ${ref('staged')}` },
    },
    {},
    { rides: ['amount'] },
  ],
};

const tableLevel = { dbt: { old_manifest: undefined } };

it.each(Object.entries(CASES))('trace and run name the same root for %s', async (_, [models, config, expected]) => {
  const { trace, gate } = await migrated(models, { ...config, ...tableLevel });
  const { roots } = await trace('t');
  expect(roots.map(({ table, columns }) => [table, columns])).toEqual(Object.entries(expected));
  const { tables } = (await gate()).report;
  expect(tables.find(({ name }) => name === 't').root ?? 't').toBe(roots[0].table);
});

it('blames a parent that seems too small if the SQL is the same on both sides', async () => {
  const items = ported('select range as id, 100.00 as price from range(500)', '100.00', '99.99');
  const models = { items, t: `select id, price >= 100 as ships_free from ${ref('items')}` };
  const rootOf = async (config) => {
    const { trace, gate } = await migrated(models, config);
    return [(await trace('t')).roots[0].table, (await gate()).report.tables.at(-1).root ?? 't'];
  };
  expect(await rootOf({})).toEqual(['items', 'items']);
  expect(await rootOf(tableLevel)).toEqual(['t', 't']);
});

it('takes for likely the hazard that the values fit', async () => {
  const sql = `select id,\n  datediff('day', date '2026-01-01', date '2026-02-01') as span,\n  isodow(date '2026-01-01' + cast(day as int)) as n\nfrom ${ref('rides')}`;
  const t = ported(sql, 'isodow(', '1 + dayofweek(');
  const [{ hazards }] = (await (await migrated({ rides: RIDES, t }, tableLevel)).trace('t')).roots;
  expect(hazards.map(({ id }) => id)).toContain('days_between');
  expect(hazards.filter(({ likely }) => likely).map(({ id }) => id)).toEqual(['day_of_week']);
});

it('says which diverging parents it cleared, and why', async () => {
  const t = ported(joined('r.id, amount * 0.2 + tier as tax'), '0.2', '0.25');
  const { cli } = await migrated({ customers: fewCredits, rides: offByACent, t }, tableLevel);
  const { stdout } = await cli('trace', 't');
  expect(stdout).toContain('`customers` differs in `credit`, but nothing that is traced depends on what differs.');
  expect(stdout).toContain('`rides` differs in `amount`, but it differs too little');
});

it('compares no table that the differing columns are not made from', async () => {
  const t = ported(
    `select r.id, amount + 1 as fee, credit from ${ref('rides')} r left join ${ref('customers')} c on c.id = r.id`,
    '+ 1',
    '+ 2',
  );
  const { steps } = await (await migrated({ customers: CUSTOMERS, rides: RIDES, t }, tableLevel)).trace('t');
  expect(steps.map(({ state }) => state)).toEqual(['not_compared', 'agrees', 'diverges']);
});

it('falls back to table lineage for SQL that it cannot read, and says so', async () => {
  const models = {
    customers: fewCredits,
    t: ported(`select id, tier + 1 as level from ${ref('customers')}`, '+ 1', '+ 2'),
  };
  const project = await migrated({ ...models, t: { ...models.t, new: `${models.t.new} from` } }, { built: models });
  const { stdout } = await project.cli('trace', 't');
  expect(stdout).toContain('starting at `customers`');
  expect(stdout).toContain('**Table lineage** is used for `t`, since the SQL parser stops at line 1');
});

describe('--column', () => {
  const [models] = CASES['one column inherited and one its own'];
  const project = migrated(models, tableLevel);
  const json = async (column: string) => {
    const { code, stdout, stderr } = await (await project).cli('trace', 't', '--column', column, '--format', 'json');
    return { code, stderr, ...JSON.parse(stdout || '{}').trace };
  };

  it('follows that column alone', async () => {
    expect(await json('AMOUNT')).toMatchObject({ code: 1, roots: [{ table: 'rides', columns: [{ name: 'amount' }] }] });
    expect(await json('due')).toMatchObject({
      code: 1,
      column: 'due',
      roots: [{ table: 't', columns: [{ name: 'due' }] }],
    });
  });

  it('passes a column that agrees, and refuses one that is not there', async () => {
    expect(await json('id')).toMatchObject({ code: 0, state: 'agrees', roots: [] });
    expect(await json('amout')).toMatchObject({ code: 2, stderr: expect.stringContaining('nearest name is amount') });
  });
});
