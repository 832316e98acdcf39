// Secrets that stay in dbt's profiles.yml, and are read from there to connect.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Connection, settingsOfKind } from '../adapters/registry.ts';
import { type Settings, usualProfiles } from './profile-file.ts';
import { targetsIn } from './profiles.ts';

/** A secret goes only where dbt itself would send it. */
const RECIPIENT = ['host', 'port', 'user', 'endpoint'];

type WithTarget = Connection & { readonly dbt_target?: string; readonly dbt_profiles?: string };

/** A machine may lack the file or the target, as CI does. The usual variables then apply. */
export async function withKeptSecrets(connection: WithTarget): Promise<Connection> {
  const own: Settings = connection;
  const secrets = settingsOfKind(connection.type, 'secret');
  const path = connection.dbt_profiles || usualProfiles();
  if (secrets.some((name) => own[name]) || !existsSync(path)) return connection;
  const targets = await targetsIn(path, dirname(path));
  const target = targets.find(({ fullName }) => fullName === connection.dbt_target);
  if (target?.adapter !== connection.type) return connection;
  const theirs: Settings = target.withSecrets();
  if (RECIPIENT.some((name) => String(own[name] ?? '') !== String(theirs[name] ?? ''))) return connection;
  return { ...connection, ...Object.fromEntries(secrets.map((name) => [name, theirs[name]])) };
}
