import { expect, test } from 'vitest';
import { compareIn, folderOf, parquetBytes } from '../files/helpers.ts';
import { runCli } from '../support/cli.ts';

const OLD = `1 AS id, [1, 2] AS tags, ' Ann' AS "a=b, c", 'é' AS city, '' AS note, 1.5::DOUBLE AS net_amount,
  TIMESTAMP '2026-01-01 00:00:00' AS seen_at`;
const NEW = `1 AS id, [2, 1] AS tags, 'ANN' AS "a=b, c", 'e\u0301' AS city, NULL::VARCHAR AS note,
  1.504::DOUBLE AS net_amount, TIMESTAMP '2026-01-01 00:00:02' AS seen_at`;

async function differing(...flags) {
  const cwd = folderOf({
    'a.parquet': await parquetBytes(`SELECT ${OLD}`),
    'b.parquet': await parquetBytes(`SELECT ${NEW}`),
  });
  const { code, tables } = await compareIn(cwd, 'a.parquet', 'b.parquet', '--key', 'id', ...flags);
  return [code, tables[0].columns.filter(({ differing_rows }) => differing_rows > 0).map(({ name }) => name)];
}

const each = (flag, ...values) => values.flatMap((value) => [flag, value]);

test('rules and gaps apply by name or pattern, and add up', async () => {
  const rules = each('--rule', 'TAGS=unordered', 'a=b, c=trimmed', 'a=b, c=caseless', '*=unicode, empty_is_null');
  expect(await differing(...rules, ...each('--abs-tolerance', '*_amount=0.005', 'seen_at=2s'))).toEqual([0, []]);
});

test('they forgive no more than they say', async () => {
  const gaps = each('--abs-tolerance', 'net_amount=1', 'net_amount=0.003', 'seen_at=1s');
  expect(await differing(...each('--rule', 'a=b, c=trimmed', 'city=unicode'), ...gaps)).toEqual([
    1,
    ['tags', 'a=b, c', 'note', 'net_amount', 'seen_at'],
  ]);
});

test.each([
  ['--rule', 'trimmed', /start with a column.*email=trimmed/],
  ['--rule', '=trimmed', /start with a column/],
  ['--rule', 'a=trimmed,caseles', /"caseles" is not a rule.*caseless/],
  ['--rule', 'a=', /"" is not a rule/],
  ['--abs-tolerance', '0.005', /start with a column.*amount=0\.005/],
  ['--abs-tolerance', 'a=-1', /an amount \(0\.005\) or a time/],
  ['--abs-tolerance', 'a=2 weeks', /an amount \(0\.005\) or a time/],
])('%s %s is a usage error', async (flag, value, message) => {
  expect(await runCli(['compare', 'a.csv', 'b.csv', flag, value])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});
