// The engines. Config, init, doctor, dbt profiles and the build all read this list, and offer them in its order.
import type { Driver } from '../engine/driver.ts';
import type { Adapter, Home } from './adapter.ts';
import { athena } from './athena/adapter.ts';
import { databricks } from './databricks/adapter.ts';
import { duckdb } from './duckdb/adapter.ts';
import { files } from './files/adapter.ts';
import { postgres } from './postgres/adapter.ts';
import type { Setting } from './settings.ts';
import { trino } from './trino/adapter.ts';

const REGISTERED = [athena, databricks, trino, postgres, files, duckdb] as const;

/** One side of an environment, spelled as in driftscope.yml. In use, `${…}` is filled in and paths are absolute. */
export type Connection = Parameters<(typeof REGISTERED)[number]['open']>[0];
export type ConnectionType = Connection['type'];

export const ADAPTERS: readonly Adapter<Connection>[] = REGISTERED;
export const CONNECTION_TYPES = ADAPTERS.map(({ type }) => type);

export function adapterOf(type: ConnectionType): Adapter<Connection> {
  return ADAPTERS.find((adapter) => adapter.type === type) as Adapter<Connection>;
}

export function openDriver(connection: Connection, memoryLimit?: number): Promise<Driver> {
  return adapterOf(connection.type).open(connection, memoryLimit);
}

export function homeOf(connection: Connection): Home | undefined {
  return adapterOf(connection.type).home?.(connection);
}

/** The settings that say which server or account is read. */
function addressOf(connection: Connection): string {
  const { type, placeBesideSecret } = adapterOf(connection.type);
  const names = placeBesideSecret
    ? [...placeBesideSecret, ...settingsOfKind(type, 'secret')]
    : ['host', 'port', 'profile'];
  return names.map((name) => Reflect.get(connection, name)).join('\n');
}

const mayMount = (one: Connection, other: Connection) => adapterOf(one.type).mayMount?.includes(other.type);

export type Sharing = 'yes' | 'no' | 'maybe';

/** Whether two sides see the same schemas, as far as their settings tell. */
export function sharesCatalog(old: Connection, next: Connection): Sharing {
  if (old.type !== next.type) return mayMount(old, next) || mayMount(next, old) ? 'maybe' : 'no';
  const [first, second] = [old, next].map((connection) => homeOf(connection)?.catalog);
  if (first === second) return addressOf(old) === addressOf(next) ? 'yes' : 'maybe';
  // A catalog that is left to the server may be the one that the other side names.
  return first && second ? 'no' : 'maybe';
}

/** The names of a type's settings that are paths, or that are secrets. */
export function settingsOfKind(type: ConnectionType, kind: Setting['kind']): string[] {
  return Object.entries(adapterOf(type).settings).flatMap(([name, setting]) => (setting.kind === kind ? name : []));
}
