import { describe, expect, test } from 'vitest';
import { context, fileOf, open, problem, read, select } from './helpers.ts';

const csv = (cells, delimiter = ',') =>
  fileOf(`i${delimiter}v\n${cells.map((cell, index) => `${index + 10000}${delimiter}${cell}\n`).join('')}`);

async function guess(cells, options = {}, delimiter = ',') {
  const { types, rows } = await read(csv(cells, delimiter), options);
  return [types.v, ...rows.map(([, value]) => value)];
}

const farDown = (usual, ...odd) => [...Array(3000).fill(usual), ...odd];

describe('one cell far down decides the type', () => {
  test.each([
    ['7', '7.5', 'DOUBLE', '7.5'],
    ['7', '7.0', 'BIGINT', '7'],
    ['7', '"10,000,001"', 'BIGINT', '10000001'],
    ['7', 'n/a', 'VARCHAR'],
    ['7', '007', 'VARCHAR'],
    ['7', '+7', 'VARCHAR'],
    ['7', '7 ', 'VARCHAR'],
    ['7', '0x7', 'VARCHAR'],
    ['7', '1_000', 'VARCHAR'],
    ['7', '12E3', 'VARCHAR'],
    ['7', '9223372036854775807', 'BIGINT'],
    ['7', '9223372036854775808', 'DECIMAL(38,0)'],
    ['7', '1234567890123456789012345', 'DECIMAL(38,0)'],
    ['7', '1'.repeat(39), 'VARCHAR'],
    ['7', '1'.repeat(200), 'VARCHAR'],
    ['1234567890123456789012345', '1.5', 'VARCHAR'],
    ['7.5', '07.5', 'VARCHAR'],
    ['7.5', '-07.5', 'VARCHAR'],
    ['7.5', '7.5 ', 'VARCHAR'],
    ['7.5', '7.5_0', 'VARCHAR'],
    ['7.5', '1.5e999', 'VARCHAR'],
    ['7.5', '1.5E-7', 'DOUBLE', '1.5e-07'],
    ['7.5', 'NaN', 'DOUBLE', 'nan'],
    ['7.5', '-Infinity', 'DOUBLE', '-inf'],
    ['7.5', '0.30000000000000004', 'DOUBLE'],
    ['7.5', '123456789012.123456', 'DECIMAL(18,6)'],
    ['7.5', '900719925474099.37', 'DECIMAL(18,2)'],
    ['7.5', '0.12345678901234567890123', 'DECIMAL(38,23)'],
    ['7.123450', '8.000001', 'DECIMAL(18,6)'],
    ['7.123450', '1234567890123.000001', 'DECIMAL(38,6)'],
    ['7.123450', '8.0000004', 'DOUBLE'],
    ['', '5', 'BIGINT'],
    ['', '""', 'VARCHAR', ''],
    ['""', '5', 'BIGINT'],
    ['true', 'FALSE', 'BOOLEAN', 'false'],
    ['true', '1', 'VARCHAR'],
    ['2024-01-31', '2024-02-30', 'VARCHAR'],
    ['2024-01-31', 'infinity', 'VARCHAR'],
    ['2024-01-31', '2024-01-31 10:00', 'TIMESTAMP', '2024-01-31 10:00:00'],
    ['2024-01-31 10:00:00', '2024-01-31T00:00:01-01:00', 'TIMESTAMP WITH TIME ZONE', '2024-01-31 01:00:01+00'],
    ['2024-01-31 10:00:00 UTC', '2024-01-31 10:00:00.5 +0530', 'TIMESTAMP WITH TIME ZONE', '2024-01-31 04:30:00.5+00'],
    ['2024-01-31 10:00:00', '2024-01-31 10:00:00 Europe/Paris', 'TIMESTAMP WITH TIME ZONE', '2024-01-31 09:00:00+00'],
    ['2024-01-31 10:00:00', '2024-01-31 10:00:00 Middle/Earth', 'VARCHAR'],
    ['2024-01-31 10:00:00', '2024-01-31 10:00:00.123456789', 'TIMESTAMP_NS'],
    ['2024-01-31T10:00:00Z', '2024-01-31T10:00:00.123456789+02:00', 'TIMESTAMP_NS', '2024-01-31 08:00:00.123456789'],
    ['01/02/2024', '13/02/2024', 'DATE', '2024-02-13'],
    ['01/02/2024', '2/13/2024 1:05 PM', 'TIMESTAMP', '2024-02-13 13:05:00'],
    ['13/02/2024', '02/13/2024', 'VARCHAR'],
  ])('%s, then %s: %s', async (usual, odd, type, value = odd) => {
    const found = await guess(farDown(usual, odd));
    expect([found[0], found.at(-1)]).toEqual([type, value]);
  });
});

describe('what the values do not settle is asked', () => {
  test('day or month first', async () => {
    const cells = ['01/02/2024', '03/04/2024'];
    await expect(guess(cells)).rejects.toMatchObject(
      problem('input', /01\/02\/2024 in column v on line 2.*--date-format/),
    );
    expect(await guess(cells, { date_format: '%m/%d/%Y' })).toEqual(['DATE', '2024-01-02', '2024-03-04']);
    expect(await guess(['2024-01-02'], { date_format: '%m/%d/%Y' })).toEqual(['DATE', '2024-01-02']);
    await expect(guess(cells, { date_format: 'DD/MM/YYYY' })).rejects.toMatchObject(
      problem('input', /not a date format/),
    );
  });

  test('a fraction or thousands', async () => {
    const asked = problem('input', /1.234 in column v on line 3.*--decimal-separator/);
    await expect(guess(['5', '1.234'], {}, ';')).rejects.toMatchObject(asked);
    await expect(guess(['5', '"1,234"'])).rejects.toMatchObject(asked);
    expect(await guess(['1.234'], { decimal_separator: ',' }, ';')).toEqual(['BIGINT', '1234']);
    expect(await guess(['1,234'], { decimal_separator: ',' }, ';')).toEqual(['DOUBLE', '1.234']);
    expect(await guess(['1.234'])).toEqual(['DOUBLE', '1.234']);
    expect(await guess(['1.234'], { decimal_separator: ',' })).toEqual(['DOUBLE', '1.234']);
    expect(await guess(['"1,2"'], { decimal_separator: '.' })).toEqual(['VARCHAR', '1,2']);
  });

  test('unless another column settles it', async () => {
    const { rows } = await read(fileOf('a;b;c;d\n1,234;0,5;01/02/2024;31/01/2024\n'));
    expect(rows).toEqual([['1.234', '0.5', '2024-02-01', '2024-01-31']]);
  });
});

test('a guessed column gives its text as written, and says when it is blank', async () => {
  const driver = await open(fileOf('n,x,word,none,quoted\n1,1.50,a,,""\n,,,,\n2,"",b,,\n'));
  const { relation, columns } = await driver.describe('t', context);
  expect(columns.map(({ blank }) => blank)).toEqual([false, false, false, true, false]);
  expect(await select(driver, relation, ['x', ...columns.map(({ textSql }) => textSql)])).toEqual([
    ['1.5', '1', '1.50', 'a', null, ''],
    [null, '2', '', 'b', null, null],
  ]);
});
