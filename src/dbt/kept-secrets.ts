// Secrets that stay in dbt's profiles.yml, and are read from there to connect.
import { dirname } from 'node:path';
import { type Connection, settingsOfKind } from '../adapters/registry.ts';
import { messageOf } from '../model/errors.ts';
import { existingProfiles, type Settings } from './profile-file.ts';
import { type Target, targetsIn } from './profiles.ts';
import { isSameSetting } from './target-reader.ts';

/** A secret goes only where dbt itself would send it. */
const RECIPIENT = ['type', 'host', 'port', 'user', 'endpoint'];

type WithTarget = Connection & { readonly dbt_target?: string; readonly dbt_profiles?: string };

/** `note` says where the secret came from, or why it did not, for when signing in fails. */
export type WithSecrets = { readonly connection: Connection; readonly note?: string };

/** Gives the reason if there is none. */
async function findTarget(name: string | undefined, path: string): Promise<Target | string> {
  const targets = await targetsIn(path, dirname(path)).catch(messageOf);
  if (typeof targets === 'string') return targets;
  const [target, another] = targets.filter((each) => each.fullName === name || each.name === name);
  if (target && !another) return target;
  return `It names no single target in ${path}, which has: ${targets.map(({ fullName }) => fullName).join(', ')}.`;
}

/** A machine may lack the file or the target, as CI does, so that is no error: the usual variables then apply. */
export async function withKeptSecrets(connection: WithTarget, configFolder: string): Promise<WithSecrets> {
  const passedOver = (why: string) => ({ connection, note: `No secret was taken by \`dbt_target\`. ${why}` });
  const own: Settings = connection;
  const names = settingsOfKind(connection.type, 'secret');
  if (names.some((name) => own[name])) return { connection };
  const path = connection.dbt_profiles || existingProfiles(configFolder);
  if (!path) return passedOver('There is no profiles.yml where dbt looks. Name it in `dbt_profiles`.');
  const target = await findTarget(connection.dbt_target, path);
  if (typeof target === 'string') return passedOver(target);

  const source = `${target.fullName} in ${path}`;
  const theirs: Settings = target.adapter === connection.type ? target.withSecrets() : {};
  const unlike = RECIPIENT.find((name) => !isSameSetting(own[name], theirs[name]));
  if (unlike) return passedOver(`The target ${source} has another ${unlike} than the connection.`);
  const secrets = names.flatMap((name) => (theirs[name] ? [[name, theirs[name]]] : []));
  if (secrets.length === 0) return passedOver(`The target ${source} has none, or a variable comes first.`);
  return {
    connection: { ...connection, ...Object.fromEntries(secrets) },
    note: `The secret is that of dbt's target ${source}.`,
  };
}
