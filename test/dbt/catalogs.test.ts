import { expect, test } from 'vitest';
import { Problem } from '../../src/model/errors.ts';
import { attachDbt } from '../../src/project/dbt.ts';
import { manifestOf, model, source } from './manifests.ts';

const inCatalog = (name, database, fields = {}) => model(name, [], { database, config: { database }, ...fields });
const { path } = await manifestOf([
  inCatalog('twin_elsewhere', 'finance', { alias: 'plain' }),
  model('plain', [], { database: 'main' }),
  inCatalog('ledger', 'finance'),
  inCatalog('staged', 'finance', { schema: 'analytics_staging', config: { database: 'finance', schema: 'staging' } }),
  inCatalog('fixed', 'finance', { schema: 'books', config: { database: 'finance', schema: 'books' } }),
  model('pinned', [], { database: 'main', schema: 'books', config: { schema: 'books' } }),
  source('events', { database: 'landing' }),
]);

const athena = { type: 'athena', database: 'legacy' };
const databricks = (catalog, schema) => ({ type: 'databricks', catalog, schema });
const NEW = databricks('main', 'dev');

/** The last name by which each side is asked for a table that is not in its own schema. */
async function lookedFor(table: string, old: object, next: object = NEW) {
  const asked = { old: 'nothing', new: 'nothing' };
  const driver = (side) => ({
    async describe(name) {
      asked[side] = name;
      throw new Problem('no_such_table', name);
    },
  });
  const { drivers } = await attachDbt(path, undefined, { old, new: next }, { old: driver('old'), new: driver('new') });
  await Promise.allSettled([drivers.old.describe(table), drivers.new.describe(table)]);
  return [asked.old, asked.new];
}

test.each([
  ['ledger', athena, 'ledger', 'finance.dev.ledger'],
  ['staged', athena, 'legacy_staging.staged', 'finance.dev_staging.staged'],
  ['fixed', athena, 'books.fixed', 'finance.books.fixed'],
  ['events', athena, 'raw.events', 'landing.raw.events'],
  ['plain', athena, 'plain', 'plain'],
  ['analytics.plain', athena, 'nothing', 'finance.dev.plain'],
  ['ledger', databricks('main', 'prod'), 'finance.prod.ledger', 'finance.dev.ledger'],
  ['ledger', databricks('prod', 'dev'), 'ledger', 'finance.dev.ledger'],
  ['events', databricks('prod', 'dev'), 'landing.raw.events', 'landing.raw.events'],
])("%s against %j is looked for in the node's own catalog", async (table, old, ...names) => {
  expect(await lookedFor(table, old)).toEqual(names);
});

test.each([
  ['fixed', databricks('main', 'prod')],
  ['fixed', databricks('FINANCE', 'prod')],
  ['ledger', databricks('finance', 'dev')],
  ['ledger', databricks(undefined, 'dev')],
])('%s against %j is never one table on both sides', async (table, old) => {
  expect((await lookedFor(table, old)).filter((name) => name.startsWith('finance.'))).toEqual([]);
});

const postgres = (database, schema) => ({ type: 'postgres', database, schema });
const trino = (catalog) => ({ type: 'trino', host: 'trino.test', catalog, schema: 'dev' });

test.each([
  [athena, { ...athena, catalog: 'AwsDataCatalog', database: 'dev' }, 'pinned'],
  [databricks(undefined, 'prod'), NEW, 'pinned'],
  [NEW, databricks(undefined, 'prod'), 'pinned'],
  [postgres('', 'prod'), postgres('shop', 'dev'), 'pinned'],
  [athena, trino('hive'), 'pinned'],
  [trino('hive'), athena, 'pinned'],
  [trino('hive'), NEW, 'books.pinned'],
  [athena, { ...athena, catalog: 'lake' }, 'books.pinned'],
  [databricks('prod', 'dev'), NEW, 'books.pinned'],
])('a fixed schema is followed only into catalogs that surely differ: %j and %j', async (old, next, name) => {
  expect(await lookedFor('pinned', old, next)).toEqual([name, name]);
});

test.each([
  [athena, { ...athena, database: 'dev', workgroup: 'other' }, 'yes'],
  [athena, { ...athena, catalog: 'lake' }, 'no'],
  [athena, NEW, 'no'],
  [databricks('main', 'prod'), NEW, 'yes'],
  [athena, { ...athena, region: 'eu-west-1' }, 'maybe'],
  [athena, { ...athena, access_key_id: 'another' }, 'maybe'],
  [athena, trino('hive'), 'maybe'],
  [databricks(undefined, 'prod'), NEW, 'maybe'],
  [{ ...NEW, profile: 'prod' }, NEW, 'maybe'],
  [{ ...trino('hive'), host: 'other.test' }, trino('hive'), 'maybe'],
])('whether a fixed schema is one on %j and %j: %s', async (old, next, shared) => {
  const { sharesSchema } = await attachDbt(
    path,
    undefined,
    { old, new: next },
    { old: { describe() {} }, new: { describe() {} } },
  );
  expect(['pinned', 'plain', 'staged', 'events'].map(sharesSchema)).toEqual([shared, 'no', 'no', 'no']);
});

test("a table in another catalog is not expected in the connection's list", async () => {
  const { isElsewhere } = await attachDbt(
    path,
    undefined,
    { old: athena, new: NEW },
    { old: { describe() {} }, new: { describe() {} } },
  );
  expect(['ledger', 'plain'].map(isElsewhere)).toEqual([true, false]);
});
