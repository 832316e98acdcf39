// The manifests that `dbt compile` would write for the demo, as far as driftscope reads one.
import type { Both, Side } from '../../model/sides.ts';
import { compiled, MODELS, type Model, tablesReadBy } from './models.ts';
import { SOURCES } from './sources.ts';

const PROJECT = 'shop';
const ADAPTER: Both<string> = { old: 'athena', new: 'databricks' };

/** The demo's snapshot tables, each with the key that a row's versions share. */
export const SNAPSHOT_KEYS: Readonly<Record<string, string>> = {
  snap_subscription: 'subscription_id',
  snap_contract_price: 'contract_id',
};

export const modelFile = (name: string) => `models/${name}.sql`;

function idOf(table: string): string {
  return SOURCES.some(({ name }) => name === table) ? `source.${PROJECT}.shop.${table}` : `model.${PROJECT}.${table}`;
}

function entry(unique_id: string, name: string, fields: object) {
  const resource_type = unique_id.slice(0, unique_id.indexOf('.'));
  return [
    unique_id,
    { unique_id, resource_type, name, package_name: PROJECT, schema: 'analytics', ...fields },
  ] as const;
}

function keyTest(table: string, key: readonly string[]) {
  const test_metadata =
    key.length === 1
      ? { name: 'unique', kwargs: { column_name: key[0] } }
      : { name: 'unique_combination_of_columns', namespace: 'dbt_utils', kwargs: { combination_of_columns: key } };
  return entry(`test.${PROJECT}.unique_${table}`, `unique_${table}`, {
    test_metadata,
    depends_on: { nodes: [idOf(table)] },
  });
}

export function manifestText(side: Side, all: readonly Model[] = MODELS): string {
  const built = all.flatMap(({ name, key, sql }) => (sql[side] ? { name, key, sql: sql[side] } : []));
  const models = built.map(({ name, sql }) =>
    entry(idOf(name), name, {
      alias: name,
      original_file_path: modelFile(name),
      config: { materialized: 'table' },
      raw_code: sql,
      compiled_code: compiled(sql),
      depends_on: { nodes: tablesReadBy(sql).map(idOf) },
    }),
  );
  const snapshots = Object.entries(SNAPSHOT_KEYS).map(([name, unique_key]) =>
    entry(`snapshot.${PROJECT}.${name}`, name, {
      alias: name,
      config: { materialized: 'snapshot', strategy: 'timestamp', updated_at: 'updated_at', unique_key },
    }),
  );
  const tests = [...SOURCES, ...built].map(({ name, key }) => keyTest(name, key));
  const manifest = {
    metadata: {
      dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json',
      project_name: PROJECT,
      adapter_type: ADAPTER[side],
    },
    nodes: Object.fromEntries([...models, ...snapshots, ...tests]),
    sources: Object.fromEntries(SOURCES.map(({ name }) => entry(idOf(name), name, { identifier: name }))),
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}
