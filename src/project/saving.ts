// Loaded only to save, as it brings the YAML and validation libraries.
import { dirname, relative, sep } from 'node:path';
import type { Connection } from '../adapters/registry.ts';
import { editConfigText, newConfigText } from '../config/edit.ts';
import { replaceFile } from '../config/files.ts';
import { readConfigText } from '../config/load.ts';
import { escapeVariables } from '../config/resolve.ts';
import type { Config } from '../config/schema.ts';
import { Problem } from '../model/errors.ts';
import { both } from '../model/sides.ts';
import { applyEdits, type ConfigEdit } from './edits.ts';
import type { Project, SavePreview } from './project.ts';

export type SaveTarget = Pick<Project, 'configPath' | 'environment' | 'connections' | 'onlyTable'> & {
  /** The environment stands for two paths from the command line and is not in the file yet. */
  readonly isNewEnvironment: boolean;
};

function asWritten(connection: Connection, configPath: string): Connection {
  if (!('path' in connection)) return connection;
  const path = relative(dirname(configPath), connection.path).split(sep).join('/') || '.';
  return { ...connection, path: escapeVariables(path.replace(/^~/, './~')) };
}

function addEnvironment(config: Config, { environment, connections, configPath }: SaveTarget): void {
  const added = both((side) => asWritten(connections[side], configPath));
  const others = Object.keys(config.environments);
  if (others.includes(environment)) {
    if (JSON.stringify(config.environments[environment]) === JSON.stringify(added)) return;
    throw new Problem(
      'input',
      `${configPath} has gained another environment "${environment}". Start driftscope again.`,
    );
  }
  // Scripts that rely on there being one environment go on working.
  if (others.length === 1) config.defaults = { ...config.defaults, environment: others[0] };
  config.environments[environment] = added;
}

export async function previewSave(target: SaveTarget, edits: readonly ConfigEdit[]): Promise<SavePreview> {
  const path = target.configPath;
  const apply = (config: Config) => {
    if (target.isNewEnvironment) addEnvironment(config, target);
    const { environment, onlyTable, isNewEnvironment } = target;
    const isLocal = onlyTable !== undefined || (isNewEnvironment && Object.keys(config.environments).length > 1);
    applyEdits(config, edits, { environment, isLocal });
  };
  const before = await readConfigText(path);
  if (before !== undefined) return { path, before, after: editConfigText(path, before, apply) };
  if (!target.isNewEnvironment) throw new Problem('input', `${path} no longer exists. Put it back and save again.`);
  const config: Config = { version: 1, environments: {} };
  apply(config);
  return { path, before, after: newConfigText(path, config) };
}

/** Returns the text that is now in the file. */
export async function save(target: SaveTarget, edits: readonly ConfigEdit[]): Promise<string> {
  for (;;) {
    const { path, before, after } = await previewSave(target, edits);
    // Working out the change to a long file takes long enough for an editor to save meanwhile.
    if ((await readConfigText(path)) !== before) continue;
    if (after !== before) await replaceFile(path, after);
    return after;
  }
}
