import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fileOf, problem, read } from './helpers.ts';

const jsonl = (...lines) => fileOf(`${lines.join('\n')}\n`, 't.jsonl');

const CLEAN = '{"id":1,"zip":"007","at":"2024-01-31T10:00:00Z","ok":true}\n{"zip":"12","id":2,"at":null,"a/b~*":1.5}\n';

test.each([
  ['clean', CLEAN, 't.jsonl'],
  ['byte-order mark, CRLF and blank lines', `\ufeff${CLEAN.replaceAll('\n', '\r\n\r\n')}`, 'T.NDJSON'],
  ['gzip with no extension', gzipSync(CLEAN), 'part'],
  ['an array', `[\n${CLEAN.trim().replace('\n', ',\n')}\n]`, 't.json'],
])('%s', async (_, content, name) => {
  const { types, rows } = await read(fileOf(content, name));
  expect(types).toEqual({
    id: 'BIGINT',
    zip: 'VARCHAR',
    at: 'TIMESTAMP WITH TIME ZONE',
    ok: 'BOOLEAN',
    'a/b~*': 'DOUBLE',
  });
  expect(rows.map((row) => row.toSorted())).toEqual([
    ['007', '1', '2024-01-31 10:00:00+00', null, 'true'],
    ['1.5', '12', '2', null, null],
  ]);
});

test.each([
  [['"1.10"', '"1.1"'], 'VARCHAR', ['1.1', '1.10']],
  [['""', 'null'], 'VARCHAR', ['', null]],
  [['1', '"1"', '"n/a"'], 'VARCHAR', ['"1"', '1', 'n/a']],
  [['1.5', '"NaN"'], 'DOUBLE', ['1.5', 'nan']],
  [['1234567890123456789012345'], 'DECIMAL(38,0)', ['1234567890123456789012345']],
  [['-0.0012345678901234567890123'], 'DECIMAL(38,25)', ['-0.0012345678901234567890123']],
  [['"a \\" 1234567890123456789012345"'], 'VARCHAR', ['a " 1234567890123456789012345']],
  [['[1,-2]', '[]'], 'BIGINT[]', ['[1, -2]', '[]']],
  [['{"a":1}', '{"b":"x"}'], 'STRUCT(a BIGINT, b VARCHAR)', ["{'a': 1, 'b': NULL}", "{'a': NULL, 'b': x}"]],
  [['{"b":[1,"x"],"a":1}'], 'VARCHAR', ['{"a":1,"b":[1,"x"]}']],
  [['{"a":1}', '{"A":2}'], 'VARCHAR', ['{"A":2}', '{"a":1}']],
  [['[1234567890123456789012345]'], 'VARCHAR', ['[1234567890123456789012345]']],
])('%j is %s', async (values, type, expected) => {
  const { types, rows } = await read(jsonl(...values.map((value) => `{"v":${value}}`)));
  expect([types.v, rows.flat()]).toEqual([type, expected]);
});

test('a key that first appears far down is a column', async () => {
  const { types } = await read(jsonl(...Array(25_000).fill('{"id":1}'), '{"id":2.5,"late":1}'));
  expect(types).toEqual({ id: 'DOUBLE', late: 'BIGINT' });
});

test.each([
  ['a cut record', ['{"a":1}', '{"a":'], /not valid JSON Lines near line 2:/],
  ['a record that is not an object', ['{"a":1}', '5'], /not an object/],
  ['a repeated key', ['{"a":1,"a":2}'], /repeats a key/],
  ['deep nesting', [`{"a":${'['.repeat(70)}1${']'.repeat(70)}}`], /more than 64 levels/],
])('%s is refused', async (_, lines, message) => {
  await expect(read(jsonl(...lines))).rejects.toMatchObject(problem('input', message));
});
