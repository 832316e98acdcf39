import { expect, test } from 'vitest';
import { columnOf, compareSelects, localComparison, never, noise, pinned } from '../support/compare.ts';

const OFFICE = `CASE WHEN ${noise('o')} < 0.7 THEN 'Paris' WHEN ${noise('o')} < 0.702 THEN 'Brest' WHEN ${noise('o')} < 0.8 THEN 'Lyon' ELSE 'Nice' END`;
const BASE = `SELECT i AS id, ${OFFICE} AS office, DATE '2026-01-01' + (hash(hash(i, 'd')) % 60)::INT AS sold_on,
  'channel ' || hash(hash(i, 'c')) % 4 AS channel, round(1000 * ${noise('a')}, 2) + 1 AS amount, i % 97 * 1.5 AS tax FROM range(60000) r(i)`;
const changed = (where: string, by = 'amount * 1.05') =>
  `SELECT * REPLACE (CASE WHEN ${where} THEN ${by} ELSE amount END AS amount) FROM (${BASE})`;
const atRandom = (share: number, salt = 1) => `hash(hash(id, ${salt})) % 100000 < ${share * 100_000}`;
const compare = (next: string, options = {}) => compareSelects(BASE, next, { ...pinned('id'), ...options });
const amount = { column: 'amount' };

test.each([
  ["office = 'Lyon'", 'all in office = Lyon'],
  [`office = 'Brest' AND ${atRandom(0.1)}`, 'all in office = Brest'],
  ["sold_on >= '2026-02-08'", 'starts on 2026-02-08 (sold_on)'],
  ["sold_on = '2026-01-17'", 'all on 2026-01-17 (sold_on)'],
  ["sold_on BETWEEN '2026-01-10' AND '2026-01-19'", 'all from 2026-01-10 to 2026-01-19 (sold_on)'],
  ["office = 'Nice' AND amount > 999.5", 'all in office = Nice'],
])('differences where %s are placed', async (where, text) => {
  expect(columnOf(await compare(changed(where)), 'amount').segments).toMatchObject([{ text, share: 1 }]);
});

test('a slice is measured against its own size', async () => {
  const { segments } = columnOf(
    await compare(changed(`${atRandom(0.01)} OR (office = 'Lyon' AND ${atRandom(0.04, 2)})`)),
    'amount',
  );
  expect(segments.map(({ value }) => value)).toEqual(['Lyon']);
});

test.each([0.0002, 0.005, 0.03, 0.5, 1])(
  'random differences in %f of the rows get no segment and no cause',
  async (share) => {
    const result = await compare(changed(atRandom(share), 'hash(hash(id, 5)) % 100000 / 100'));
    expect(columnOf(result, 'amount')).toMatchObject({ segments: [], causes: [] });
    expect(result.causes).toEqual([]);
  },
);

test('rows lost at random get no story, and rows after the last load do', async () => {
  const lost = await compare(`SELECT * FROM (${BASE}) WHERE NOT ${atRandom(0.02)}`);
  expect([lost.causes, lost.key?.findings.only_old?.segments]).toEqual([[], []]);
  const late = await compare(`SELECT * FROM (${BASE}) WHERE sold_on < '2026-02-27'`);
  expect(late.causes).toMatchObject([{ kind: 'after_last_load', share: 1, sampled: true }]);
  expect(late.key?.findings.only_old?.segments).toMatchObject([{ column: 'sold_on', from: '2026-02-27' }]);
});

test('a join that fans out is named and placed', async () => {
  const result = await compare(`${BASE} UNION ALL SELECT * FROM (${BASE}) WHERE office = 'Brest'`);
  expect(result.causes).toMatchObject([{ kind: 'join_fan_out' }]);
  expect(result.key?.findings.duplicates_new?.segments).toMatchObject([{ value: 'Brest' }]);
});

test('phantom rows that are still current in a snapshot suggest hard_deletes', async () => {
  const snapshot = (count: number, closed: string) =>
    `SELECT i AS id, CASE WHEN ${closed} THEN DATE '2026-01-01' END AS dbt_valid_to FROM range(${count}) r(i)`;
  const causes = async (closed: string) =>
    (await compareSelects(snapshot(500, closed), snapshot(700, closed), pinned('id'))).causes;
  expect(await causes('i < 250')).toMatchObject([{ advice: expect.stringContaining('hard_deletes: invalidate') }]);
  expect(await causes('i % 2 = 0')).toEqual([]);
});

/** 200 entities, each with a closed version and one that ends at `end`, less the rows that `lost` picks. */
const history = (lost = 'false', end = 'NULL') => `SELECT * FROM (SELECT i // 2 AS id, i % 2 AS version,
  CASE WHEN i % 2 = 0 THEN DATE '2021-01-01' ELSE ${end} END AS dbt_valid_to FROM range(400) r(i)) WHERE NOT (${lost})`;
const CLOSED_AT_SOURCE = "CASE WHEN i > 300 THEN DATE '2022-01-01' END";
const asText = (select: string) =>
  `SELECT * REPLACE (coalesce(dbt_valid_to::VARCHAR, 'n/a') AS dbt_valid_to) FROM (${select})`;
const withDeletions = (select: string) => `SELECT *, 'True' AS dbt_is_deleted FROM (${select})`;
const EXTRA = 'id > 150 AND version = 1';

test.each([
  ['closed rows are missing', history(), history('version = 0'), undefined],
  ['every row is missing', history('version = 0'), history('true'), undefined],
  ['the end does not read as a date', asText(history(EXTRA)), asText(history()), undefined],
  ['the extra rows record deletions', history(EXTRA), withDeletions(history()), undefined],
  [
    'rows were closed for versions that one side lacks',
    history(),
    history(EXTRA).replace('WHEN i % 2 = 0', 'WHEN i % 2 = 0 AND i < 302'),
    undefined,
  ],
  ['current rows are extra', history(EXTRA), history(), 'new'],
  ['they end in the far future', history(EXTRA, "DATE '2999-12-31'"), history('false', "DATE '2999-12-31'"), 'new'],
  ['shared rows were never closed', history('false', CLOSED_AT_SOURCE), history(), 'new'],
])('a snapshot is blamed for hard deletes only on the evidence: %s', async (_, old, next, side) => {
  for (const currentOnly of [true, false]) {
    const snapshot = { validTo: 'dbt_valid_to', currentOnly };
    const { causes } = await compareSelects(old, next, { ...pinned('id', 'version'), snapshot });
    const blamed = causes.filter(({ kind }) => kind === 'snapshot_hard_deletes').map((cause) => cause.side);
    expect(blamed).toEqual(side ? [side] : []);
  }
});

test('rows that were never closed are found where only whether they are current is compared', async () => {
  const dates = { validFrom: 'version', updatedAt: 'version', reproducible: 'none' } as const;
  const snapshot = { validTo: 'dbt_valid_to', currentOnly: false, history: dates };
  const settings = { ...pinned('id', 'version'), ignore: ['dbt_valid_to'], snapshot, mask: true };
  expect(await compareSelects(history('false', CLOSED_AT_SOURCE), history(), settings)).toMatchObject({
    causes: [{ kind: 'snapshot_hard_deletes', side: 'new' }],
    notes: [expect.stringContaining('compared with its history')],
  });
});

test("a snapshot's end is read even when it is ignored", async () => {
  const settings = {
    ...pinned('id', 'version'),
    ignore: ['dbt_valid_to'],
    snapshot: { validTo: 'dbt_valid_to', currentOnly: true },
  };
  expect((await compareSelects(history(), history('version = 0'), settings)).causes).toEqual([]);
  expect((await compareSelects(history(EXTRA), history(), settings)).causes).toMatchObject([{ side: 'new' }]);
});

test('columns that differ on the same rows are grouped, and others are not', async () => {
  const withTax = (where: string) =>
    `SELECT * REPLACE (tax + (${where})::INT AS tax) FROM (${changed(atRandom(0.05))})`;
  expect((await compare(withTax(atRandom(0.05)))).causes).toMatchObject([
    { evidence: 'amount and tax differ on the same rows.' },
  ]);
  expect((await compare(withTax(atRandom(0.05, 2)))).causes).toEqual([]);
});

test('each drill-down takes at most three statements a side, once', async () => {
  const sent: string[] = [];
  const listener = (event) => event.type === 'query' && event.query.state === 'done' && sent.push(event.query.side);
  const next = `${changed("office = 'Lyon' OR id = 5", 'CASE id WHEN 5 THEN 2e9 ELSE amount * 1.05 END')} WHERE id <> 9`;
  const comparison = await localComparison(BASE, next, { ...pinned('id'), listener });
  await comparison.run(never);
  async function costing<T>(ask: () => Promise<T>) {
    sent.length = 0;
    const answer = await ask();
    for (const side of ['old', 'new']) expect(sent.filter((each) => each === side).length).toBeLessThanOrEqual(3);
    sent.length = 0;
    await ask();
    expect(sent).toEqual([]);
    return answer;
  }

  const { byCategory, overTime, sampled } = await costing(() => comparison.breakdown(amount, never));
  const [lyon] = byCategory[0]?.bars ?? [];
  expect([lyon?.label, sampled, overTime?.bars.length]).toEqual(['Lyon', true, 60]);
  const narrowed = await compare(next, { slices: [lyon?.slice] });
  expect([narrowed.rows?.old, narrowed.filters]).toEqual([lyon?.rows, ['office = Lyon']]);

  const [largest] = (await costing(() => comparison.rows(amount, never))).rows;
  expect(largest).toMatchObject({ key: ['5'], new: '2000000000' });
  const row = await costing(() => comparison.wholeRow(largest?.handle ?? '', never));
  expect(row.cells.filter(({ differs }) => differs)).toMatchObject([amount]);
  expect(comparison.rowsSql([largest?.handle ?? '']).new).toContain('"id" = 5');

  expect((await costing(() => comparison.rows({ keys: 'only_old' }, never))).rows).toMatchObject([{ key: ['9'] }]);
  expect((await costing(() => comparison.lookUp(['9'], never))).copies).toEqual({ old: 1, new: 0 });
  expect((await comparison.lookUp(["1'; --"], never)).copies).toEqual({ old: 0, new: 0 });
});

test('under a key that repeats, the slice is that of the row that differs', async () => {
  const keyed = (select: string) => `SELECT * REPLACE (id // 5 AS id) FROM (${select})`;
  const result = await compareSelects(
    keyed(BASE),
    keyed(changed("office = 'Lyon' AND id < 9000", 'amount + 5000')),
    pinned('id'),
  );
  expect(columnOf(result, 'amount').segments).toMatchObject([{ text: 'all in office = Lyon' }]);
});

/** The rows of a subject, and the sides that were asked for them. */
async function listing(old: string, next: string, subject, options = {}) {
  const sent: string[] = [];
  const listener = (event) => event.type === 'query' && event.query.state === 'done' && sent.push(event.query.side);
  const comparison = await localComparison(old, next, { ...pinned('id'), listener, ...options });
  await comparison.run(never);
  sent.length = 0;
  return { ...(await comparison.rows(subject, never)), sent };
}

const SMALL = `SELECT i AS id, DATE '2026-01-01' + (i // 100)::INT AS sold_on, DATE '2025-01-01' + (i % 7)::INT AS paid_on,
  'c' || i % 3 AS channel, 'k' || i % 11 AS kind, 'o' || i % 4 AS office, i + 0.5 AS amount FROM range(6000) r(i)`;
const raised = (where: string) => `SELECT * REPLACE (amount + (${where})::INT AS amount) FROM (${SMALL})`;
const soldOn = (id: number) => new Date(Date.UTC(2026, 0, 1 + Math.floor(id / 100))).toISOString().slice(0, 10);

test.each([
  ['that were read already', "office = 'o1' AND id % 5 = 0", []],
  ['beyond those', "office = 'o1'", ['old']],
])('rows %s show the date and the slice of the fault', async (_, where, statements) => {
  const { context, rows, sent } = await listing(SMALL, raised(where), amount);
  expect([context, sent]).toEqual([['sold_on', 'office'], statements]);
  expect(rows.map((row) => row.context)).toEqual(rows.map(({ key }) => [soldOn(Number(key[0])), 'o1']));
});

test.each(['old', 'new'])(
  'rows that only %s has take their context from it, with no further statement',
  async (side) => {
    const fewer = `SELECT * FROM (${SMALL}) WHERE NOT (kind = 'k2' AND id % 5 = 0)`;
    const [old, next] = side === 'old' ? [SMALL, fewer] : [fewer, SMALL];
    const { context, rows, sent } = await listing(old, next, { keys: `only_${side}` });
    expect([context, sent.length, rows.length]).toEqual([['sold_on', 'kind'], 2, 109]);
    expect(rows.map((row) => row.context)).toEqual(rows.map(({ key }) => [soldOn(Number(key[0])), 'k2']));
  },
);

test.each([
  ['nothing locates the fault', 'id = 5', {}, ['sold_on', 'channel', 'kind']],
  ['a date is configured', 'id = 5', { dateColumn: 'paid_on' }, ['paid_on', 'channel', 'kind']],
  ['the second date locates it', "paid_on = '2025-01-03'", {}, ['paid_on']],
  ['the slice is in the key', "office = 'o1'", pinned('id', 'office'), ['sold_on', 'channel', 'kind']],
])('the context when %s', async (_, where, options, context) => {
  expect((await listing(SMALL, raised(where), amount, options)).context).toEqual(context);
});

test('the subject is not its own context', async () => {
  const next = `SELECT * REPLACE (replace(channel, '1', 'x') AS channel) FROM (${SMALL})`;
  expect((await listing(SMALL, next, { column: 'channel' })).context).toEqual(['sold_on', 'kind', 'office']);
});

test('under a key that repeats, the context is that of the row that differs', async () => {
  const keyed = (select: string) => `SELECT * REPLACE (id // 4 AS id) FROM (${select})`;
  const { context, rows } = await listing(keyed(SMALL), keyed(raised("office = 'o2' AND id % 5 = 0")), amount);
  expect(new Set(rows.map((row) => row.context[context.indexOf('office')]))).toEqual(new Set(['o2']));
});
