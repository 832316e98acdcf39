// A config's tables in one environment, with their settings merged.
import { withVariables } from '../config/resolve.ts';
import type { Config } from '../config/schema.ts';
import { sameName } from '../model/names.ts';
import { COMMON } from '../model/spec.ts';
import type { DbtProject } from './dbt.ts';
import { applyEdits, type SettingEdit } from './edits.ts';
import type { Overrides, Project, ProjectTable } from './project.ts';
import { projectTable, tableEntries } from './tables.ts';

export type ConfiguredTables = Pick<Project, 'table' | 'configuredTables' | 'namePatterns'>;

type Source = {
  readonly loaded: Parameters<typeof tableEntries>[0];
  readonly environment: string;
  readonly overrides: Overrides;
  readonly dbt?: DbtProject;
};

function edited(config: Config, edits: readonly SettingEdit[], environment: string): Config {
  if (edits.length === 0) return config;
  // Through JSON, so that settings shared by an alias become separate copies.
  const draft = JSON.parse(JSON.stringify(config)) as Config;
  applyEdits(draft, edits, { environment, isLocal: false });
  return draft;
}

export function configuredTables(
  { loaded, environment, overrides, dbt }: Source,
  edits: readonly SettingEdit[],
): ConfiguredTables {
  const config = edited(loaded.config, edits, environment);
  const entries = tableEntries({ ...loaded, config }, environment);
  const { names, columns } = config.defaults ?? {};
  const defaults = { ...config.defaults, ...withVariables(loaded, ['defaults'], { names, columns }) };
  const stopsEarly = edits.flatMap(({ change, tables }) => (change.kind === 'until_common' ? tables : []));

  function resolve(name: string): ProjectTable {
    const entry = entries.get(name.toLowerCase());
    const given = stopsEarly.some((each) => sameName(each, name)) ? { ...overrides, until: COMMON } : overrides;
    const own = projectTable(entry ?? { name }, defaults, given);
    return dbt ? dbt.refine(own) : own;
  }

  // Lists and boards ask for thousands of tables, again and again.
  const resolved = new Map<string, ProjectTable>();
  function table(name: string): ProjectTable {
    const found = resolved.get(name) ?? resolve(name);
    resolved.set(name, found);
    return found;
  }
  return {
    table,
    configuredTables: () => [...entries.values()].map(({ name }) => table(name)),
    namePatterns: () => defaults.names ?? {},
  };
}
