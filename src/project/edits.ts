// What the explorer and `suggest` change in a config, applied to a draft of it.
import { escapeVariables } from '../config/resolve.ts';
import type { ColumnConfig, Config, TableConfig } from '../config/schema.ts';
import { Problem } from '../model/errors.ts';
import type { Waiver } from '../model/gate.ts';
import { sameName } from '../model/names.ts';
import type { Proposal, SettingChange, Suggestion } from '../model/suggestion.ts';

export type SettingEdit = {
  readonly kind: 'set';
  readonly change: SettingChange;
  readonly tables: readonly string[];
  /** Into the defaults, and not the tables' own settings. */
  readonly everywhere: boolean;
};

export type ConfigEdit =
  | { readonly kind: 'pin'; readonly table: string; readonly key: readonly string[] }
  | { readonly kind: 'waive'; readonly table: string; readonly waiver: Waiver }
  | SettingEdit;

/** `isLocal`: these are two loose paths, whose settings must not reach the nightly run of another environment. */
export type EditTarget = { readonly environment: string; readonly isLocal: boolean };

export function editOf({ table, change }: Pick<Proposal, 'table' | 'change'>): SettingEdit {
  return { kind: 'set', change, tables: [table], everywhere: false };
}

/** Each table gets the change that was found for it, unless one setting in the defaults serves them all. */
export function editsOf({ change, proposals, everywhere }: Suggestion): SettingEdit[] {
  if (everywhere) return [{ kind: 'set', change, tables: proposals.map(({ table }) => table), everywhere }];
  return proposals.map(editOf);
}

const spellingIn = (entries: object, name: string) => Object.keys(entries).find((each) => sameName(each, name));

function settingsFor(config: Config, table: string, { environment, isLocal }: EditTarget): TableConfig {
  const tables = config.tables ?? {};
  const known = spellingIn(tables, table);
  const fresh: TableConfig = known === undefined && isLocal ? { environments: [environment] } : {};
  const settings = (known !== undefined && tables[known]) || fresh;
  if (settings.environments?.includes(environment) === false) settings.environments.push(environment);
  config.tables = { ...tables, [known ?? table]: settings };
  return settings;
}

/** A second waiver for the same thing renews the first. */
function addWaiver(settings: TableConfig, { column, reason, owner, ceiling, max_gap, expires }: Waiver): void {
  settings.waivers ??= [];
  const most = /^\d+$/.test(ceiling) ? Number(ceiling) : ceiling;
  const terms = { reason, ...(owner && { owner }), ceiling: most, max_gap, expires };
  const earlier = settings.waivers.find((waiver) => sameName(waiver.column, column));
  // Saving never removes a setting.
  if (earlier?.max_gap !== undefined && max_gap === undefined) {
    throw new Problem('input', `The waiver for ${column ?? 'key counts'} has a max_gap. To lift it, edit the config.`);
  }
  if (earlier) Object.assign(earlier, terms);
  else settings.waivers.push({ column, ...terms });
}

function columnIn(settings: TableConfig, name: string): ColumnConfig {
  const columns = settings.columns ?? {};
  const spelling = spellingIn(columns, name) ?? name;
  const column = (Object.hasOwn(columns, spelling) && columns[spelling]) || {};
  settings.columns = { ...columns, [spelling]: column };
  return column;
}

/** Applying a change twice does nothing more. */
export function applyChange(settings: TableConfig, change: SettingChange): TableConfig {
  switch (change.kind) {
    case 'key':
      return Object.assign(settings, change.columns && { composite_key: [...change.columns] });
    case 'until_common':
      return Object.assign(settings, { date_col: change.column });
    case 'table_name':
    case 'column_name': {
      const named = change.kind === 'table_name' ? settings : columnIn(settings, change.column);
      named.names = { ...named.names, [change.side]: escapeVariables(change.name) };
      return settings;
    }
    case 'ignore': {
      const others = settings.ignore ?? [];
      const isNew = !others.some((name) => sameName(name, change.column));
      return Object.assign(settings, isNew && { ignore: [...others, change.column] });
    }
    case 'abs_tolerance':
      columnIn(settings, change.column).abs_tolerance = change.gap;
      return settings;
    case 'compare': {
      const column = columnIn(settings, change.column);
      const rules = [...new Set([column.compare ?? [], change.rules].flat())];
      column.compare = rules.length === 1 ? rules[0] : rules;
      return settings;
    }
  }
}

export function applyEdits(config: Config, edits: readonly ConfigEdit[], target: EditTarget): void {
  for (const edit of edits) {
    if (edit.kind === 'pin') settingsFor(config, edit.table, target).composite_key = [...edit.key];
    else if (edit.kind === 'waive') addWaiver(settingsFor(config, edit.table, target), edit.waiver);
    else if (edit.everywhere && !target.isLocal) config.defaults = applyChange(config.defaults ?? {}, edit.change);
    else for (const table of edit.tables) applyChange(settingsFor(config, table, target), edit.change);
  }
}
