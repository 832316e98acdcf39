// The two connections as their drivers get them: with any secrets that dbt keeps.
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { adapterOf, type Connection, homeOf, settingsOfKind, sharesCatalog } from '../adapters/registry.ts';
import type { WithSecrets } from '../dbt/kept-secrets.ts';
import { Problem } from '../model/errors.ts';
import { sameName } from '../model/names.ts';
import { type Both, both, onBoth } from '../model/sides.ts';

export type SignIns = Both<WithSecrets> & { readonly isOnePlace: boolean };

async function withSecrets(connection: Connection, configPath: string): Promise<WithSecrets> {
  if (!('dbt_target' in connection)) return { connection };
  return (await import('../dbt/kept-secrets.ts')).withKeptSecrets(connection, dirname(configPath));
}

const withoutDbt = ({ connection }: WithSecrets) => ({ ...connection, dbt_target: undefined, dbt_profiles: undefined });

/** Two targets may be two accounts with tables of one name. Without their keys, both sides would read the same one. */
function lostWhatTellsApart(sides: Both<WithSecrets>): boolean {
  const connections = both((side) => sides[side].connection);
  const { type } = connections.old;
  const { old, new: next }: Both<Readonly<Record<string, unknown>>> = connections;
  if (!adapterOf(type).placeBesideSecret || old.dbt_target === next.dbt_target) return false;
  const hasSecret = settingsOfKind(type, 'secret').some((name) => old[name] || next[name]);
  const isOneHome =
    sharesCatalog(connections.old, connections.new) === 'yes' &&
    sameName(homeOf(connections.old)?.schema, homeOf(connections.new)?.schema);
  return !hasSecret && isOneHome;
}

export async function signInsOf(connections: Both<Connection>, configPath: string): Promise<SignIns> {
  const sides = await onBoth((side) => withSecrets(connections[side], configPath));
  if (lostWhatTellsApart(sides)) {
    const cause =
      'Only the keys of a dbt target tell the two sides apart, so each table would be compared with itself.';
    throw new Problem('input', `${cause} ${sides.old.note ?? sides.new.note}`);
  }
  return { ...sides, isOnePlace: isDeepStrictEqual(withoutDbt(sides.old), withoutDbt(sides.new)) };
}
