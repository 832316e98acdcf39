// TPC-H lineitem at scale 1: six million rows that Trino generates and Spark holds a copy of.
import { dirname } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useWarehouses } from './harness/fixture.ts';

const warehouses = await useWarehouses();
const ROWS = 6_001_215;

beforeAll(async () => {
  await warehouses.execute('trino', 'CREATE TABLE lineitem AS TABLE tpch.sf1.lineitem');
  const [[file]] = await warehouses.execute('trino', 'SELECT "$path" FROM lineitem LIMIT 1');
  const location = dirname(file);
  await warehouses.execute('spark', `CREATE TABLE lineitem USING parquet LOCATION '${location}'`);
  const line = (order: number) => `orderkey = ${order} AND linenumber = 1`;
  // A cent in this price would be within the tolerance.
  const changed = {
    extendedprice: `extendedprice + if(${line(3_000_000)}, 1D, 0D)`,
    shipdate: `date_add(shipdate, if(${line(4_000_001)}, 1, 0))`,
    comment: `if(${line(5_000_002)}, concat(comment, ' '), comment)`,
  };
  const columns = (await warehouses.execute('spark', 'DESCRIBE lineitem')).map(
    ([name]) => `${changed[name] ?? name} AS ${name}`,
  );
  await warehouses.execute(
    'spark',
    `CREATE TABLE planted USING parquet AS SELECT ${columns} FROM lineitem WHERE NOT (${line(7)})
     UNION ALL SELECT * FROM lineitem WHERE ${line(32)}`,
  );
});

test('the copy passes, with the key guessed', async ({ annotate }) => {
  const result = await warehouses.compare({ name: 'lineitem' });
  await annotate(`${JSON.stringify(result.cost)} in ${result.seconds} s`);
  expect(result).toMatchObject({
    status: 'PASS',
    rows: { old: ROWS, new: ROWS },
    key: { columns: ['orderkey', 'linenumber'], source: 'guessed', matched: ROWS },
    columns: Array(16).fill({ verdict: 'equal' }),
  });
});

test('a dollar, a day, a space, a lost row and a doubled row are each found', async ({ annotate }) => {
  const key = { columns: ['orderkey', 'linenumber'], source: 'pinned' };
  const result = await warehouses.compare({ name: 'lineitem', names: { new: 'planted' }, key });
  await annotate(`${JSON.stringify(result.cost)} in ${result.seconds} s`);
  expect(result).toMatchObject({
    status: 'FAIL',
    key: {
      ...{ matched: ROWS - 1, only_old: 1, only_new: 0, duplicates_old: 0, duplicates_new: 1 },
      findings: { only_old: { examples: [['7', '1']] }, duplicates_new: { examples: [['32', '1']] } },
    },
  });
  expect(result.columns.filter((column) => column.differing_rows > 0)).toMatchObject([
    { name: 'extendedprice', differing_rows: 1, examples: [{ key: ['3000000', '1'] }] },
    { name: 'shipdate', differing_rows: 1, examples: [{ key: ['4000001', '1'] }] },
    { name: 'comment', differing_rows: 1, examples: [{ key: ['5000002', '1'] }] },
  ]);
});
