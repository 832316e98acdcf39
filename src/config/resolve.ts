// From the config as written to the values in use: variables filled in, paths made absolute.

import { dirname, resolve } from 'node:path';
import { fromHome } from '../adapters/home.ts';
import { adapterOf, type Connection, settingsOfKind } from '../adapters/registry.ts';
import { type Both, both } from '../model/sides.ts';
import type { LoadedConfig } from './load.ts';
import type { EnvironmentConfig } from './schema.ts';
import type { SettingPath } from './source.ts';

const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** Where settings were written: paths are relative to it, and errors point into it. */
type Origin = Pick<LoadedConfig, 'path' | 'problem'>;

/** Text that reads back as itself, even if it looks like a variable. */
export function escapeVariables(text: string): string {
  return text.replace(VARIABLE, (match) => `$${match}`);
}

/** Fills in `${NAME}` and `${NAME:-default}` in every string of `value`, which stands at `setting`. */
export function withVariables<T>(loaded: Origin, setting: SettingPath, value: T): T {
  if (typeof value === 'string') {
    return value.replace(VARIABLE, (match, escaped: string, name: string, fallback?: string) => {
      // CI systems set a secret that is not defined to empty text.
      const filled = escaped ? match.slice(1) : process.env[name] || fallback;
      if (filled !== undefined) return filled;
      throw loaded.problem(setting, `${setting.join('.')} needs the environment variable ${name}, which is not set.`);
    }) as T;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((each, index) => withVariables(loaded, [...setting, index], each)) as T;
  const entries = Object.entries(value).map(([key, each]) => [key, withVariables(loaded, [...setting, key], each)]);
  return Object.fromEntries(entries) as T;
}

function absolute({ path: configPath }: Origin, path: string): string {
  return resolve(dirname(configPath), fromHome(path));
}

/** Where a dbt target is named, its secret stands in for a variable that is not set. */
export function withoutUnsetSecrets<Written extends EnvironmentConfig['old']>(written: Written): Written {
  if (!('dbt_target' in written)) return written;
  const secrets = settingsOfKind(written.type, 'secret');
  const isUnset = ([name, value]: [string, unknown]) =>
    secrets.includes(name) && !process.env[String(value).slice('${'.length, -1)];
  return Object.fromEntries(Object.entries(written).filter((entry) => !isUnset(entry))) as Written;
}

export function resolveConnection(origin: Origin, setting: SettingPath, written: EnvironmentConfig['old']): Connection {
  const connection = withVariables(origin, setting, withoutUnsetSecrets(written));
  const { settings } = adapterOf(connection.type);
  const entries = Object.entries(connection).map(([name, value]) => {
    // An optional path that a variable left empty counts as not set.
    const isPath = settings[name]?.kind === 'path' && (value || settings[name].required);
    return [name, isPath ? absolute(origin, String(value)) : value];
  });
  return Object.fromEntries(entries);
}

export function connectionsOf(loaded: LoadedConfig, environment: string): Both<Connection> {
  const written = loaded.config.environments[environment] as EnvironmentConfig;
  return both((side) => resolveConnection(loaded, ['environments', environment, side], written[side]));
}

export function manifestPathOf(loaded: LoadedConfig, setting: 'manifest' | 'old_manifest'): string | undefined {
  const path = loaded.config.dbt?.[setting];
  return path && absolute(loaded, withVariables(loaded, ['dbt', setting], path));
}
