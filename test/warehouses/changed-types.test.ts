// The types that a Parquet file cannot carry to a warehouse.
import { expect, test } from 'vitest';
import { columnOf, differingOf, pinned, verdictsOf } from '../support/compare.ts';
import { useWarehouses } from './harness/fixture.ts';

const warehouses = await useWarehouses();

test('JSON, VARIANT, UUID and the types of NULL compare across engines', async () => {
  const select = (doc: string, millis: string) => `SELECT i AS k, md5(i::VARCHAR)::UUID::VARCHAR AS uid, ${doc} AS doc,
    ${doc} AS record, NULL::DATE AS never, NULL::DATE AS unset, ${millis} AS seen, i % 2 = 0 AS flag FROM range(6) r(i)`;
  await warehouses.load(['trino'], 'declared', select(`'{"a": ' || i || ', "b": ["x"]}'`, "'2026-01-31 10:00:00.123'"));
  await warehouses.load(
    ['spark'],
    'declared',
    select(`'{"b":["x"],"a":' || least(i, 4) || '}'`, "TIMESTAMP '2026-01-31 10:00:00.123456'"),
  );
  const spec = {
    name: 'declared',
    ...pinned('uid'),
    columns: {
      uid: { sql: { old: 'CAST(uid AS UUID)', new: 'upper(uid)' } },
      doc: { sql: { old: 'json_parse(doc)', new: 'parse_json(doc)' } },
      record: { sql: { old: 'json_parse(record)', new: "from_json(record, 'a INT, b ARRAY<STRING>')" } },
      flag: { sql: { old: 'CAST(flag AS VARCHAR)' } },
      never: { sql: { old: 'NULL' } },
      unset: { sql: { new: 'NULL' } },
    },
  };
  const result = await warehouses.compare(spec);
  expect(result.error).toBeUndefined();
  expect(differingOf(result)).toEqual({ doc: 1, record: 1 });
  expect(verdictsOf(result)).toMatchObject({ uid: 'equal', never: 'equal', unset: 'equal', seen: 'rounding' });
  expect(columnOf(result, 'doc').types).toEqual({ old: 'json', new: 'variant' });

  const slices = [
    { column: 'flag', value: 'true' },
    { column: 'uid', value: 'cfcd2084-95d5-65ef-66e7-dff9f98764da' },
  ];
  expect(await warehouses.compare({ ...spec, slices })).toMatchObject({ status: 'PASS', rows: { old: 1, new: 1 } });
});
