import type { TextFileOptions } from '../adapters/files/settings.ts';
import { withTextOptions } from '../adapters/files/text-options.ts';
import { soleTable } from '../adapters/local/connection-for-path.ts';
import type { Connection } from '../adapters/registry.ts';
import { openDriver } from '../adapters/registry.ts';
import type { LoadedConfig } from '../config/load.ts';
import { connectionsOf, manifestPathOf } from '../config/resolve.ts';
import { parseSize } from '../config/size.ts';
import { Problem } from '../model/errors.ts';
import { type Both, both, onBoth } from '../model/sides.ts';
import { configHash } from './config-hash.ts';
import { type ConfiguredTables, configuredTables } from './configured-tables.ts';
import type { SettingEdit } from './edits.ts';
import { listTables } from './list-tables.ts';
import type { Overrides, Project } from './project.ts';
import { signInsOf } from './sign-ins.ts';

const DEFAULT_CONCURRENCY = 4;
const DEFAULT_KEEP_RUNS = 30;

/** `memoryLimit`, in bytes, is for the project as a whole rather than for a table. */
export type ProjectOverrides = Overrides & { readonly memoryLimit?: number };

export type ProjectSource = {
  readonly configPath: string;
  /** Absent for two paths that no config describes. */
  readonly loaded?: LoadedConfig;
  readonly environment: string;
  readonly connections: Both<Connection>;
  readonly overrides: ProjectOverrides;
  readonly text?: TextFileOptions;
  /** For two paths, which find their config by rules of their own. `undefined` is for one that has not changed. */
  readonly reopen?: (applying: LoadedConfig | undefined) => Promise<Project | undefined>;
};

export function noSuchEnvironment({ path, config }: LoadedConfig, environment: string): Problem {
  const known = Object.keys(config.environments).join(', ');
  return new Problem('input', `${path} has no environment "${environment}". It has: ${known}.`);
}

/** Stands in for the config of two paths that have none. */
const noConfig = (path: string) => ({
  path,
  config: { version: 1 as const, environments: {} },
  problem: (_: unknown, message: string) => new Problem('input', message),
});

export async function projectIn(
  loaded: LoadedConfig,
  environment: string,
  { overrides = {}, text = {} }: Partial<Pick<ProjectSource, 'overrides' | 'text'>>,
): Promise<Project> {
  if (!Object.hasOwn(loaded.config.environments, environment)) throw noSuchEnvironment(loaded, environment);
  const connections = await withTextOptions(connectionsOf(loaded, environment), text);
  return createProject({ configPath: loaded.path, loaded, environment, connections, overrides, text });
}

export async function createProject(source: ProjectSource): Promise<Project> {
  const { configPath, environment, connections } = source;
  let { loaded } = source;
  const { memoryLimit: limit = loaded?.config.defaults?.memory_limit, ...given } = source.overrides;
  const memoryLimit = limit === undefined ? undefined : parseSize(limit);
  const manifestPath = loaded && manifestPathOf(loaded, 'manifest');
  const sole = both((side) => soleTable(connections[side]));
  const onlyTable = sole.new === undefined ? undefined : sole.old;
  const overrides = onlyTable !== undefined && given.columnOverrides ? { ...given, onlyTable: true } : given;
  // A variable that is not set is reported before anything is opened.
  if (loaded) configuredTables({ loaded, environment, overrides }, []);
  const signIns = await signInsOf(connections, configPath);
  const signedIn = both((side) => signIns[side].connection);
  const drivers = await onBoth((side) => openDriver(signedIn[side], memoryLimit));
  const closeDrivers = () => Promise.allSettled([drivers.old.close(), drivers.new.close()]);
  const dbt = manifestPath
    ? await (await import('./dbt.ts'))
        .attachDbt(manifestPath, loaded?.config, signedIn, drivers)
        .catch(async (error) => {
          // The process lives on when a reread fails.
          await closeDrivers();
          throw error;
        })
    : undefined;
  const saveTarget = () => ({ ...project, isNewEnvironment: !loaded?.config.environments[environment] });
  let lastSave: Promise<unknown> = Promise.resolve();

  /** The tables under these edits, in the config as it was last read or saved. */
  function tablesUnder(edits: readonly SettingEdit[]): ConfiguredTables & Pick<Project, 'listTables'> {
    const merge = () =>
      configuredTables({ loaded: loaded ?? noConfig(configPath), environment, overrides, dbt }, edits);
    let known = { loaded, tables: merge() };
    const now = () => {
      if (known.loaded !== loaded) known = { loaded, tables: merge() };
      return known.tables;
    };
    return {
      table: (name) => now().table(name),
      configuredTables: () => now().configuredTables(),
      namePatterns: () => now().namePatterns(),
      listTables: async (signal) => (await listTables({ ...project, ...now() }, signal)).listed,
    };
  }

  function withEdits(edits: readonly SettingEdit[]): Project {
    return { ...project, ...tablesUnder(edits), withEdits: (more) => withEdits([...edits, ...more]) };
  }

  const project: Project = {
    configPath,
    configHash: () => loaded && configHash(loaded),
    environments: [...new Set([...Object.keys(loaded?.config.environments ?? {}), environment])],
    environment,
    connections,
    signInNotes: both((side) => signIns[side].note),
    isOnePlace: signIns.isOnePlace,
    drivers: dbt?.drivers ?? drivers,
    concurrency: loaded?.config.defaults?.concurrency ?? DEFAULT_CONCURRENCY,
    memoryLimit,
    keepRuns: loaded?.config.defaults?.keep_runs ?? DEFAULT_KEEP_RUNS,
    manifestPath,
    oldManifestPath: () => loaded && manifestPathOf(loaded, 'old_manifest'),
    dbt,
    onlyTable,
    ...tablesUnder([]),
    withEdits,
    previewSave: async (edits) => (await import('./saving.ts')).previewSave(saveTarget(), edits),
    save(edits) {
      const saved = lastSave.then(async () => {
        const [{ save }, { parseConfig }] = await Promise.all([import('./saving.ts'), import('../config/load.ts')]);
        loaded = parseConfig(configPath, await save(saveTarget(), edits));
      });
      lastSave = saved.catch(() => {});
      return saved;
    },
    async switchTo(other) {
      if (other === environment || !loaded) return createProject({ ...source, loaded });
      return projectIn(loaded, other, source);
    },
    async reread() {
      await lastSave;
      if (source.reopen) return (await source.reopen(loaded)) ?? project;
      const now = await (await import('../config/load.ts')).reloadConfig(configPath, loaded);
      return now === loaded ? project : projectIn(now, environment, source);
    },
    lineOf: async (name) => (await import('../config/line-of.ts')).lineOfTable(configPath, name),
    async close() {
      await Promise.all([lastSave, closeDrivers()]);
    },
  };
  return project;
}
