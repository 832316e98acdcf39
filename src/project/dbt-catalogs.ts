// Finds the tables that dbt keeps outside the target's catalog.
import { adapterOf, type Connection, homeOf } from '../adapters/registry.ts';
import { type DbtNode, isInOwnCatalog, type Manifest } from '../dbt/manifest.ts';
import { sameName } from '../model/names.ts';
import { type Both, both, otherSide, type Side } from '../model/sides.ts';

/** A catalog's name means something only on the engine that the manifest was made for. */
function isOnEngine({ adapter = '' }: Manifest, { type }: Connection): boolean {
  const { dbt } = adapterOf(type);
  return Boolean(dbt?.crossesCatalogs && dbt.types.includes(adapter));
}

/** The target's schema, alone or before a suffix, stands for the connection's. */
export function followedSchema(
  { kind, schema = '' }: DbtNode,
  target: string | undefined,
  own: string,
): string | undefined {
  const follows = kind !== 'source' && (schema === target || schema.startsWith(`${target}_`));
  return follows ? own + schema.slice(target?.length) : undefined;
}

/** `catalog.schema.alias` for a node with a catalog of its own, on a side that keeps it there. */
export function nameInOwnCatalog(
  node: DbtNode,
  manifest: Manifest,
  connections: Both<Connection>,
  side: Side,
): string | undefined {
  const { schema } = node;
  if (!schema || !isInOwnCatalog(node, manifest) || !isOnEngine(manifest, connections[side])) return undefined;
  const homes = both((each) => homeOf(connections[each]) ?? { catalog: '', schema: '' });
  const schemas = both((each) => followedSchema(node, manifest.targetSchema, homes[each].schema) ?? schema);
  const name = `${node.database}.${schemas[side]}.${node.alias}`;
  if (node.kind === 'source' || connections.old.type !== connections.new.type) return name;

  // The manifest is the new side's. An old side in another catalog was built for another target.
  const oneCatalog = homes.old.catalog === homes.new.catalog;
  if (side === 'old' && !oneCatalog) return undefined;
  // A model that both sides might find in one place would pass against itself.
  const other = homes[otherSide(side)];
  const looksThere = oneCatalog || other.catalog === '' || sameName(other.catalog, node.database);
  const inOneSchema = [schemas[otherSide(side)], other.schema].some((each) => sameName(each, schemas[side]));
  return looksThere && inOneSchema ? undefined : name;
}
