// Finds the tables that dbt keeps outside the connection's own schema.

import { type Connection, homeOf, type Sharing, sharesCatalog } from '../adapters/registry.ts';
import { MissingOrDenied } from '../adapters/remote/missing-or-denied.ts';
import type { DbtNode, Manifest } from '../dbt/manifest.ts';
import type { Driver, TableSource } from '../engine/driver.ts';
import { isProblem, Problem } from '../model/errors.ts';
import type { Both, Side } from '../model/sides.ts';
import { followedSchema, nameInOwnCatalog } from './dbt-catalogs.ts';

function qualifiedName(
  node: DbtNode,
  target: string | undefined,
  connections: Both<Connection>,
  side: Side,
): string | undefined {
  const own = homeOf(connections[side])?.schema;
  if (!own || !node.schema || node.schema === target) return undefined;
  const followed = followedSchema(node, target, own);
  if (followed) return `${followed}.${node.alias}`;
  // In one catalog, a fixed schema is the same table on both sides: right for a source, a false pass for a model.
  const isApart = sharesCatalog(connections.old, connections.new) === 'no';
  return node.kind === 'source' || isApart ? `${node.schema}.${node.alias}` : undefined;
}

/** Whether a model is in a fixed schema that is the same one on both sides. */
export function sharesSchema(node: DbtNode, { targetSchema }: Manifest, connections: Both<Connection>): Sharing {
  const isFixed = node.kind !== 'source' && node.schema && followedSchema(node, targetSchema, '') === undefined;
  return isFixed ? sharesCatalog(connections.old, connections.new) : 'no';
}

/**
 * A driver that looks for a dbt table in the manifest's schema when it is not in the connection's.
 * `asWritten` holds the config's own `names`, whose schemas stand.
 */
export function followSchemas(
  driver: Driver,
  manifest: Manifest,
  connections: Both<Connection>,
  side: Side,
  asWritten: ReadonlySet<string | undefined>,
): Driver {
  if (!homeOf(connections[side])) return driver;
  const describe = driver.describe.bind(driver);
  return withDescribe(driver, async (table, context) => {
    const node = manifest.nodeOf(table);
    if (!node) return describe(table, context);
    const elsewhere =
      nameInOwnCatalog(node, manifest, connections, side) ??
      qualifiedName(node, manifest.targetSchema, connections, side);
    // The bare alias is another node's.
    if (node.table !== node.alias) {
      if (asWritten.has(table)) return describe(table, context);
      if (elsewhere) return describe(elsewhere, context);
      throw new Problem(
        'no_such_table',
        `Set \`names\` for ${table}: the manifest does not say where each side keeps it.`,
      );
    }
    try {
      return await describe(table, context).catch((error: unknown) => {
        if (!elsewhere) throw error;
        return lookFurther(error, elsewhere, () => describe(elsewhere, context));
      });
    } catch (error) {
      const shared = sharesSchema(node, manifest, connections);
      if (!elsewhere && isProblem(error, 'no_such_table') && shared !== 'no') {
        const is = shared === 'yes' ? 'is' : 'may be';
        const cause = `dbt builds ${node.alias} in the schema ${node.schema}, which ${is} the same one on both sides.`;
        throw error.reworded((message) => `${message} ${cause} Set \`names\` to say where each side keeps it.`);
      }
      if (!(error instanceof MissingOrDenied) || side === 'new' || node.kind === 'source') throw error;
      const advice = 'A model that only the new side builds is skipped if `dbt.old_manifest` shows that.';
      throw new MissingOrDenied(error.reason, `${error.message} ${advice}`);
    }
  });
}

/** After `first`, the failure in the connection's own schema. If that may have been a refusal, the doubt is kept. */
async function lookFurther(first: unknown, name: string, describe: () => Promise<TableSource>): Promise<TableSource> {
  if (isProblem(first, 'no_such_table')) return describe();
  if (!(first instanceof MissingOrDenied)) throw first;
  const source = await describe().catch((error: unknown) => {
    throw isProblem(error, 'no_such_table') ? first : error;
  });
  const note = `Read ${name}, as dbt's manifest says. In the connection's own schema the table does not exist, or is hidden: ${first.reason}`;
  return { ...source, notes: [...(source.notes ?? []), note] };
}

/** Every other member is the driver's own, optional ones included, so none can be left out here. */
function withDescribe(driver: Driver, describe: Driver['describe']): Driver {
  return new Proxy(driver, {
    get(target, name) {
      if (name === 'describe') return describe;
      const member: unknown = Reflect.get(target, name);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}
