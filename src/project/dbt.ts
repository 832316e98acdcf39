// What a dbt manifest adds to a project: keys, snapshots' current rows, and tables in other schemas.
import type { Config } from '../config/schema.ts';
import { builtTables, type DbtNode, type Manifest, readManifest } from '../dbt/manifest.ts';
import { currentRows, type Snapshot } from '../dbt/snapshots.ts';
import type { Driver } from '../engine/driver.ts';
import type { Connection } from '../model/connection.ts';
import { type Both, both, SIDES } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import { followSchemas } from './dbt-schemas.ts';

export type DbtProject = {
  readonly manifest: Manifest;
  /** What dbt builds and the config does not mention, for any environment. Empty under `only_listed`. */
  readonly unlisted: readonly DbtNode[];
  /** The node behind a table, under its name in the config or on either side. */
  nodeFor(spec: Pick<TableSpec, 'name' | 'names'>): DbtNode | undefined;
  /** Whether the manifest puts the table outside the target's schema. */
  isElsewhere(table: string): boolean;
  /** Adds dbt's key unless one is pinned, and narrows a snapshot to its current rows. */
  refine<Table extends { readonly spec: TableSpec }>(table: Table): Table;
};

export async function attachDbt(
  path: string,
  config: Config | undefined,
  connections: Both<Connection>,
  drivers: Both<Driver>,
): Promise<DbtProject> {
  const manifest = await readManifest(path);
  for (const side of SIDES) {
    const named = Object.values(config?.tables ?? {}).map((table) => table?.names?.[side]);
    followSchemas(drivers[side], manifest, connections, side, new Set(named));
  }
  const nodeFor: DbtProject['nodeFor'] = ({ name, names }) =>
    [name, names?.new, names?.old].map((each) => (each ? manifest.nodeOf(each) : undefined)).find(Boolean);
  const listed = new Set(
    Object.entries(config?.tables ?? {}).map(([name, own]) => nodeFor({ name, names: own?.names })),
  );
  return {
    manifest,
    unlisted: config?.dbt?.only_listed ? [] : builtTables(manifest).filter((node) => !listed.has(node)),
    nodeFor,
    isElsewhere: (table) => (manifest.nodeOf(table)?.schema ?? manifest.targetSchema) !== manifest.targetSchema,
    refine(table) {
      const node = nodeFor(table.spec);
      if (!node) return table;
      const keyed = { ...table.spec, key: table.spec.key ?? dbtKey(node, table.spec) };
      return { ...table, spec: node.snapshot ? snapshotSpec(keyed, node.snapshot, drivers) : keyed };
    },
  };
}

const lowered = (names: readonly string[] = []) => new Set(names.map((name) => name.toLowerCase()));

/** In the config's names for the columns. A key that the config ignores is one that the sides do not share. */
function dbtKey({ key }: DbtNode, { columns = {}, ignore }: TableSpec): TableSpec['key'] {
  const configName = (column: string) =>
    Object.keys(columns).find((name) => lowered(Object.values(columns[name]?.names ?? {})).has(column.toLowerCase()));
  const names = key?.columns.map((column) => configName(column) ?? column);
  if (!names || names.some((name) => lowered(ignore).has(name.toLowerCase()))) return undefined;
  return { columns: names, source: 'dbt' };
}

function snapshotSpec(spec: TableSpec, snapshot: Snapshot, drivers: Both<Driver>): TableSpec {
  const where = both((side) => {
    const own = spec.where?.[side];
    // A filter of the user's on the validity column replaces dbt's, for a side that is set up differently.
    if (own && [snapshot.validTo, 'dbt_valid_to'].some((name) => own.toLowerCase().includes(name.toLowerCase())))
      return own;
    const current = currentRows(snapshot, drivers[side].dialect);
    return own ? `${current} AND (${own}\n)` : current;
  });
  const bookkeeping = snapshot.bookkeeping.filter((name) => !lowered(spec.key?.columns).has(name.toLowerCase()));
  return {
    ...spec,
    where,
    ignore: [...(spec.ignore ?? []), ...bookkeeping],
    snapshot: { validTo: snapshot.validTo, currentOnly: true },
  };
}
