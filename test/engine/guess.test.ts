import { expect, test } from 'vitest';
import { compareSelects, localComparison, never, noise } from '../support/compare.ts';

const rows = (columns: string, count = 60_000) => `SELECT ${columns} FROM range(${count}) r(i) ORDER BY hash(i)`;

async function guess(old: string, next = old) {
  const [first] = await (await localComparison(old, next, { limits: { guessRows: 1000 } })).keyCandidates(never);
  return [first?.columns.join(), first?.rule];
}

test('the first unique column, though not a fractional measure', async () => {
  expect(await guess(rows(`${noise(1)} AS amount, i % 9 AS office, 'r' || i AS receipt, i AS n`))).toEqual([
    'receipt',
    'the first unique column',
  ]);
});

const MOMENT = "TIMESTAMP '2026-01-01' + to_seconds(i)";

test.each([
  ['7 * i AS amount_cents, i AS order_id', 'order_id'],
  ["'r' || i AS receipt, i % 9 AS office_id, i AS order_id, i AS line_id", 'order_id'],
  ["'r' || i AS receipt, 't' || i AS tax_code", 'tax_code'],
  [`7 * i AS amount_cents, ${MOMENT} AS updated_at, ${MOMENT} AS last_update, 'r' || i AS receipt`, 'receipt'],
  ['7 * i AS amount_cents, i // 4 AS order_no, i % 4 AS line_no', 'order_no,line_no'],
  ['i % 9 AS office, 7 * i AS amount_cents', 'amount_cents'],
])('a key-like name comes first, and a measure or an update time last: %s', async (columns, key) => {
  expect((await guess(rows(columns, 5000)))[0]).toBe(key);
});

test('uniqueness is checked on all the rows', async () => {
  expect((await guess(rows('least(i, 59998) AS almost, i AS serial')))[0]).toBe('serial');
});

test('a surrogate that the sides do not share is passed over', async () => {
  const side = (salt: string) => rows(`md5(i || '${salt}') AS row_id, i AS order_number`);
  expect((await guess(side('a'), side('b')))[0]).toBe('order_number');
});

test('a column that is unique on one side qualifies', async () => {
  expect((await guess(rows('i AS id, i % 5 AS v'), rows('i % 50000 AS id, i % 5 AS v')))[0]).toBe('id');
});

test('a nearly empty side does not make any column a key', async () => {
  expect((await guess(rows('i % 12 AS office, i AS id'), rows('i % 12 AS office, i AS id', 3)))[0]).toBe('id');
});

test('a composite key wins over a smaller combination with a measure, even if its last column seldom matters', async () => {
  const columns = `hash(i) // 1000 % 100000000 * (i > 1)::INT AS amount_cents, (i % 59990) // 4 AS invoice_number, hash(i, 1) % 40 AS product_id,
    (i % 59990) % 4 AS line_item_number, i // 59990 AS ship_to_sequence_number`;
  expect(await guess(rows(columns))).toEqual([
    'invoice_number,line_item_number,ship_to_sequence_number',
    'the smallest combination that is unique',
  ]);
});

test('a key of several columns with few values each', async () => {
  const columns =
    "i % 3 = 0 AS open, 's' || i % 30 AS store, DATE '2026-01-01' + (i // 30 % 50)::INT AS day, 'p' || i // 1500 AS product";
  expect((await guess(rows(columns)))[0]).toBe('store,day,product');
});

test('failing a unique one, a combination that is 99% distinct', async () => {
  expect(await guess(rows("'a' || i % 59900 // 300 AS a, 'b' || i % 59900 % 300 AS b, 1 AS c"))).toEqual([
    'a,b',
    'the smallest combination that is at least 99% distinct',
  ]);
});

test('failing that, the id column with the most values, and then any column', async () => {
  expect((await guess(rows('i % 400 AS paid, i % 10 AS office_id, i % 200 AS "orderId"')))[0]).toBe('orderId');
  expect(await guess(rows('i % 10 AS office, i % 400 AS paid'))).toEqual([
    'paid',
    'the column with the most distinct values',
  ]);
});

test('a surrogate that each side numbers in its own order gives way to the natural key', async () => {
  const side = (order: string) =>
    rows(`row_number() OVER (ORDER BY ${order}) AS line_sk, i // 4 AS order_no, i % 4 AS line_no`, 900);
  expect((await guess(side('i'), side('hash(i)')))[0]).toBe('order_no,line_no');
});

test('an id stays the key when every other column has changed', async () => {
  expect((await guess(rows("i AS id, 'a' || i AS code"), rows("i AS id, 'A' || i AS code")))[0]).toBe('id');
});

test('an id stays the key when most columns have changed, and another unique one was moved between rows', async () => {
  const side = (device: string, shift: number) =>
    rows(
      `i AS id, md5('' || ${device}) AS device_key, 'n' || i % 40 AS note, i % 9 + ${shift} AS a, i % 7 + ${shift} AS b`,
      900,
    );
  expect((await guess(side('i', 0), side('xor(i, 1)', 100)))[0]).toBe('id');
});

test('a constant is no key, even where the sides share no id', async () => {
  expect((await guess(rows('1 AS v, i AS id', 900), rows('1 AS v, i + 5000 AS id', 900)))[0]).toBe('id');
});

test('a table of nothing but floats passes though their last bits differ', async () => {
  const side = (factor: string) => rows(`i / 7 * ${factor} AS a, i / 3 AS b`, 2000);
  expect((await compareSelects(side('1'), side('(1 + 1e-14)'))).status).toBe('PASS');
  expect((await compareSelects(side('1'), side('if(i = 9, 1.00001, 1 + 1e-14)'))).status).toBe('FAIL');
});

test('a nearly unique key is better than one that needs a measure', async () => {
  expect((await guess(rows('least(i, 59990) AS order_id, i % 50 AS quantity')))[0]).toBe('order_id');
});
