// Loaded only to save, as it brings the YAML and validation libraries.
import { dirname, relative, sep } from 'node:path';
import type { Connection } from '../adapters/registry.ts';
import { editConfigText, newConfigText } from '../config/edit.ts';
import { replaceFile } from '../config/files.ts';
import { readConfigText } from '../config/load.ts';
import { escapeVariables } from '../config/resolve.ts';
import type { Config, TableConfig } from '../config/schema.ts';
import { Problem } from '../model/errors.ts';
import { sameName } from '../model/names.ts';
import { both } from '../model/sides.ts';
import type { ConfigEdit, Project, SavePreview, Waiver } from './project.ts';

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

function settingsFor(config: Config, table: string, { environment, onlyTable, isNewEnvironment }: SaveTarget) {
  const tables = config.tables ?? {};
  const known = Object.keys(tables).find((name) => sameName(name, table));
  // A table of two loose paths must not join the nightly run of another environment.
  const isLocal = onlyTable !== undefined || (isNewEnvironment && Object.keys(config.environments).length > 1);
  const fresh: TableConfig = known === undefined && isLocal ? { environments: [environment] } : {};
  const settings = (known !== undefined && tables[known]) || fresh;
  if (settings.environments?.includes(environment) === false) settings.environments.push(environment);
  config.tables = { ...tables, [known ?? table]: settings };
  return settings;
}

/** A second waiver for the same thing renews the first. */
function addWaiver(settings: TableConfig, { column, reason, ceiling, max_gap, expires }: Waiver): void {
  settings.waivers ??= [];
  const terms = { reason, ceiling: /^\d+$/.test(ceiling) ? Number(ceiling) : ceiling, max_gap, expires };
  const earlier = settings.waivers.find((waiver) => sameName(waiver.column, column));
  // Saving never removes a setting.
  if (earlier?.max_gap !== undefined && max_gap === undefined) {
    throw new Problem('input', `The waiver for ${column ?? 'key counts'} has a max_gap. To lift it, edit the config.`);
  }
  if (earlier) Object.assign(earlier, terms);
  else settings.waivers.push({ column, ...terms });
}

export async function previewSave(target: SaveTarget, edits: readonly ConfigEdit[]): Promise<SavePreview> {
  const path = target.configPath;
  const apply = (config: Config) => {
    if (target.isNewEnvironment) addEnvironment(config, target);
    for (const edit of edits) {
      const settings = settingsFor(config, edit.table, target);
      if (edit.kind === 'pin') settings.composite_key = [...edit.key];
      else addWaiver(settings, edit.waiver);
    }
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
