// What a dbt manifest adds to a project: keys, snapshots, and tables in other schemas.

import type { Connection, Sharing } from '../adapters/registry.ts';
import type { Config } from '../config/schema.ts';
import { builtTables, type DbtNode, isInOwnCatalog, type Manifest, readManifest } from '../dbt/manifest.ts';
import type { Driver } from '../engine/driver.ts';
import { namesMeant, sameName } from '../model/names.ts';
import { type Both, both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import { followSchemas, sharesSchema } from './dbt-schemas.ts';
import { currentRowsSpec, historySpec } from './dbt-snapshot.ts';

export type DbtProject = {
  readonly manifest: Manifest;
  /** The project's drivers, which also find the tables that dbt keeps in other schemas. */
  readonly drivers: Both<Driver>;
  /** What dbt builds and the config does not mention, for any environment. Empty under `only_listed`. */
  readonly unlisted: readonly DbtNode[];
  /** The node behind a table, under its name in the config or on either side. */
  nodeFor(spec: Pick<TableSpec, 'name' | 'names'>): DbtNode | undefined;
  /** Whether the manifest puts the table outside the target's schema or catalog. */
  isElsewhere(table: string): boolean;
  /** Whether it is in a fixed schema that both sides share. Unless the answer is no, it is not looked for there. */
  sharesSchema(table: string): Sharing;
  /** Adds dbt's key unless one is pinned, and sets how a snapshot is compared. */
  refine<Table extends { readonly spec: TableSpec; readonly snapshotRows?: 'all' | 'current' }>(table: Table): Table;
};

export async function attachDbt(
  path: string,
  config: Config | undefined,
  connections: Both<Connection>,
  drivers: Both<Driver>,
): Promise<DbtProject> {
  const manifest = await readManifest(path);
  const following = both((side) => {
    const named = Object.values(config?.tables ?? {}).map((table) => table?.names?.[side]);
    return followSchemas(drivers[side], manifest, connections, side, new Set(named));
  });
  const nodeFor: DbtProject['nodeFor'] = ({ name, names }) =>
    [name, names?.new, names?.old].map((each) => (each ? manifest.nodeOf(each) : undefined)).find(Boolean);
  const listed = new Set(
    Object.entries(config?.tables ?? {}).map(([name, own]) => nodeFor({ name, names: own?.names })),
  );
  return {
    manifest,
    drivers: following,
    unlisted: config?.dbt?.only_listed ? [] : builtTables(manifest).filter((node) => !listed.has(node)),
    nodeFor,
    isElsewhere(table) {
      const node = manifest.nodeOf(table);
      if (!node) return false;
      return (node.schema ?? manifest.targetSchema) !== manifest.targetSchema || isInOwnCatalog(node, manifest);
    },
    sharesSchema(table) {
      const node = manifest.nodeOf(table);
      return node ? sharesSchema(node, manifest, connections) : 'no';
    },
    refine(table) {
      const node = nodeFor(table.spec);
      if (!node) return table;
      const declared = dbtKey(node, table.spec);
      const keyed = { ...table.spec, key: table.spec.key ?? declared };
      if (!node.snapshot) return { ...table, spec: keyed };
      const dialects = both((side) => drivers[side].dialect);
      const spec =
        table.snapshotRows === 'current'
          ? currentRowsSpec(keyed, node.snapshot, dialects)
          : historySpec(keyed, node.snapshot, declared?.columns);
      return { ...table, spec };
    },
  };
}

/** In the config's names for the columns. A key that the config ignores or relabels is one that the sides do not share. */
function dbtKey({ key }: DbtNode, spec: TableSpec): TableSpec['key'] {
  const columns = [spec.columns, spec.columnDefaults, spec.columnOverrides].flatMap((each) =>
    Object.entries(each ?? {}),
  );
  const configName = (column: string) =>
    columns.find(([, { names = {} }]) => Object.values(names).some((name) => sameName(name, column)))?.[0];
  const names = key?.columns.map((column) => configName(column) ?? column);
  const relabelled = columns.flatMap(([name, { compare }]) => (compare?.includes('relabelled') ? name : []));
  if (!names || [...(spec.ignore ?? []), ...relabelled].some((setting) => namesMeant(setting, names).length))
    return undefined;
  return { columns: names, source: 'dbt' };
}
