// The two ways to start. Neither loads the YAML and validation libraries until there is a config to read.
import { basename, dirname, resolve } from 'node:path';
import type { TextFileOptions } from '../adapters/files/settings.ts';
import { withTextOptions } from '../adapters/files/text-options.ts';
import { connectionForPath, soleTable } from '../adapters/local/connection-for-path.ts';
import type { Connection } from '../adapters/registry.ts';
import { CONFIG_NAME, findConfig } from '../config/find.ts';
import type { LoadedConfig } from '../config/load.ts';
import { connectionsOf } from '../config/resolve.ts';
import { isProblem, Problem } from '../model/errors.ts';
import { type Both, both, SIDES } from '../model/sides.ts';
import { createProject, noSuchEnvironment, type ProjectOverrides, projectIn } from './create-project.ts';
import type { Project } from './project.ts';

/** There is no driftscope.yml here or above. */
export class NoConfig extends Problem {
  constructor() {
    super('input', `There is no ${CONFIG_NAME} here or in a folder above. Run driftscope init, or pass --config.`);
  }
}

export type OpenOptions = {
  readonly config?: string;
  readonly env?: string;
  readonly overrides?: ProjectOverrides;
  /** How to read text files, laid over each side of type `files`. */
  readonly text?: TextFileOptions;
};

export type OpenProjectOptions = OpenOptions & {
  /**
   * For the explorer, which can switch later: with this, several environments and no `env` is not an error. It
   * starts in the one returned, else the default, else the first, passing over any whose variables are not set.
   */
  readonly preferEnv?: (configPath: string) => string | undefined | Promise<string | undefined>;
};

export type OpenPathsOptions = OpenOptions & {
  /** Whether to look for a config when none is named. */
  readonly nearestConfig?: boolean;
};

const load = async (path: string, earlier?: LoadedConfig) =>
  (await import('../config/load.ts')).reloadConfig(path, earlier);

function connectionsIfSet(loaded: LoadedConfig, environment: string): Both<Connection> | undefined {
  try {
    return connectionsOf(loaded, environment);
  } catch (error) {
    if (isProblem(error, 'input')) return undefined;
    throw error;
  }
}

async function chooseEnvironment(loaded: LoadedConfig, { preferEnv }: OpenProjectOptions): Promise<string> {
  const known = Object.keys(loaded.config.environments);
  const byDefault = loaded.config.defaults?.environment;
  if (!preferEnv && !byDefault && known.length > 1) {
    throw new Problem('input', `${loaded.path} has several environments. Choose one with --env: ${known.join(', ')}.`);
  }
  const ranked = [await preferEnv?.(loaded.path), byDefault, ...known].flatMap((name) =>
    name !== undefined && known.includes(name) ? [name] : [],
  );
  return ((preferEnv && ranked.find((name) => connectionsIfSet(loaded, name))) ?? ranked[0]) as string;
}

/** Opens --config or the nearest driftscope.yml upward. Throws `NoConfig` when there is none. */
export async function openProject(options: OpenProjectOptions = {}): Promise<Project> {
  const path = options.config === undefined ? findConfig() : resolve(options.config);
  if (path === undefined) throw new NoConfig();
  const loaded = await load(path);
  return projectIn(loaded, options.env ?? (await chooseEnvironment(loaded, options)), {
    overrides: options.overrides ?? {},
    text: options.text,
  });
}

type Paths = Both<{ readonly connection: Connection; readonly table?: string }>;

const pathOf = (connection?: Connection) => (connection && 'path' in connection ? connection.path : undefined);

/** The environment that compares these two paths, or the two folders that hold them. */
function environmentFor(loaded: LoadedConfig, paths: Paths, among = Object.keys(loaded.config.environments)) {
  const candidates = among.map((name) => ({
    name,
    connections: connectionsIfSet(loaded, name),
  }));
  const at = (place: (path: string) => string) =>
    candidates.find(({ connections }) =>
      SIDES.every((side) => {
        const path = pathOf(paths[side].connection);
        return path !== undefined && pathOf(connections?.[side]) === place(path);
      }),
    );
  const isOneTable = paths.old.table !== undefined && paths.old.table === paths.new.table;
  return at((path) => path) ?? (isOneTable ? at(dirname) : undefined);
}

function newEnvironmentName(paths: Paths, loaded: LoadedConfig | undefined): string {
  const wanted =
    paths.old.table ?? (loaded ? basename(pathOf(paths.new.connection) ?? paths.new.connection.type) : 'local');
  const taken = Object.keys(loaded?.config.environments ?? {}).map((name) => name.toLowerCase());
  let name = wanted;
  for (let number = 2; taken.includes(name.toLowerCase()); number++) name = `${wanted}_${number}`;
  return name;
}

/** Going on without the environment's settings, `mask` among them, would be a surprise. */
function sameEnvironment(loaded: LoadedConfig, paths: Paths, name: string) {
  if (!Object.hasOwn(loaded.config.environments, name)) throw noSuchEnvironment(loaded, name);
  const match = environmentFor(loaded, paths, [name]);
  if (match) return match;
  throw new Problem(
    'input',
    `In ${loaded.path}, environment "${name}" is no longer these two paths. Start driftscope again.`,
  );
}

/**
 * Opens two files, folders or DuckDB databases, or a connection in place of either. The nearest config applies only
 * if one of its environments is these paths, as it is once a pin has been saved; --config applies in any case.
 */
export async function openPaths(
  oldPath: string | Connection,
  newPath: string | Connection,
  { config, env, overrides = {}, text = {}, nearestConfig = true }: OpenPathsOptions = {},
): Promise<Project> {
  if (env !== undefined) throw new Problem('input', 'Give either two paths or --env, not both.');
  const given = { old: oldPath, new: newPath };
  const paths = both((side) => {
    const each = given[side];
    return typeof each === 'string' ? connectionForPath(each) : { connection: each, table: soleTable(each) };
  });
  const folder = process.cwd();
  const named = config === undefined ? undefined : resolve(config);

  async function find(earlier?: LoadedConfig) {
    const path = named ?? (nearestConfig ? findConfig(folder) : undefined);
    return path === undefined ? undefined : load(path, earlier);
  }

  async function open(
    found: LoadedConfig | undefined,
    match = found && environmentFor(found, paths),
  ): Promise<Project> {
    const applying = match || named !== undefined ? found : undefined;
    const environment = match?.name ?? newEnvironmentName(paths, found);
    const written = both((side) => ({ ...match?.connections?.[side], ...paths[side].connection }) as Connection);
    return createProject({
      configPath: applying?.path ?? resolve(folder, CONFIG_NAME),
      loaded: applying,
      environment,
      connections: await withTextOptions(written, text),
      overrides,
      text,
      async reopen(current) {
        const now = await (current ? load(current.path, current) : find(found));
        if (now === (current ?? found)) return undefined;
        const wasListed = current && Object.hasOwn(current.config.environments, environment);
        return open(now, now && wasListed ? sameEnvironment(now, paths, environment) : undefined);
      },
    });
  }

  return open(await find());
}
