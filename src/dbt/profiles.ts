// dbt's targets as driftscope connections. Only named settings are copied, and a secret only as a variable's name.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { DbtTarget } from '../adapters/adapter.ts';
import { ADAPTERS, type Connection } from '../adapters/registry.ts';
import { Problem } from '../model/errors.ts';
import { valueNow } from './env-vars.ts';
import { findProfiles, homeProfiles, readSettings, type Settings, settingsOf } from './profile-file.ts';
import { LiveTargetReader, TargetReader } from './target-reader.ts';

/** The adapter that reads targets of this dbt type, if there is one. */
export const adapterOfTarget = (type: string) => ADAPTERS.find(({ dbt }) => dbt?.types[0] === type);

export type DbtFolder = { readonly folder: string; readonly profile?: string; readonly manifestPath: string };

export type Target = {
  readonly profile: string;
  readonly name: string;
  /** PROFILE.TARGET. */
  readonly fullName: string;
  readonly adapter: string;
  /** Works out the connection, with `${…}` for each `env_var`, and what the user must know about signing in. */
  translate(): { readonly connection: Connection; readonly notes: readonly string[] };
  /** The connection as dbt would make it now. */
  withSecrets(): Connection;
};

export async function readDbtProject(given: string): Promise<DbtFolder> {
  const folder = resolve(given);
  if (!existsSync(folder)) throw new Problem('input', `The dbt project ${folder} does not exist.`);
  const path = join(folder, 'dbt_project.yml');
  const settings = existsSync(path) ? await readSettings(path) : {};
  const targetPath = process.env.DBT_TARGET_PATH || valueNow(settings['target-path']) || 'target';
  const manifests = [resolve(folder, targetPath, 'manifest.json'), join(folder, 'manifest.json')] as const;
  return {
    folder,
    profile: valueNow(settings.profile),
    manifestPath: manifests.find((each) => existsSync(each)) ?? manifests[0],
  };
}

function translate(type: string, target: DbtTarget): Connection {
  const adapter = adapterOfTarget(type);
  if (adapter?.dbt) return adapter.dbt.connection(target);
  const known = ADAPTERS.flatMap(({ dbt }) => dbt?.types[0] ?? []);
  throw target.refuse(`its type is ${type}, and driftscope reads ${known.join(', ')}.`);
}

function targetIn(path: string, projectFolder: string, profile: string, name: string, output: Settings): Target {
  const adapter = valueNow(output.type) ?? 'missing';
  const fullName = `${profile}.${name}`;
  const place = `${path}, target ${name} of ${profile}`;
  return {
    profile,
    name,
    fullName,
    adapter,
    translate() {
      const reader = new TargetReader(output, place, projectFolder);
      const connection = translate(adapter, reader);
      const source = { dbt_target: fullName, dbt_profiles: path === homeProfiles() ? undefined : path };
      return { connection: { ...connection, ...(reader.kept.size > 0 && source) }, notes: reader.notes };
    },
    withSecrets: () => translate(adapter, new LiveTargetReader(output, place, projectFolder)),
  };
}

/** The targets of every profile. Each is translated only when chosen, so that an odd one stops no other. */
export async function targetsIn(path: string, projectFolder: string): Promise<Target[]> {
  return Object.entries(await readSettings(path)).flatMap(([profile, body]) =>
    Object.entries(settingsOf(settingsOf(body).outputs)).map(([name, output]) =>
      targetIn(path, projectFolder, profile, name, settingsOf(output)),
    ),
  );
}

export async function readTargets(project: DbtFolder, profilesFolder?: string): Promise<Target[]> {
  const path = findProfiles(project.folder, profilesFolder);
  const targets = await targetsIn(path, project.folder);
  if (targets.length === 0) throw new Problem('input', `${path} has no profile with outputs.`);
  return targets;
}
