import { isDeepStrictEqual } from 'node:util';
import type { LoadedConfig } from '../config/load.ts';
import { withVariables } from '../config/resolve.ts';
import type { ColumnConfig, Config, TableConfig } from '../config/schema.ts';
import { parseSize } from '../config/size.ts';
import { nameFrom } from '../model/names.ts';
import { type Both, both } from '../model/sides.ts';
import type { ColumnSpec, ColumnSpecs, TableSpec } from '../model/spec.ts';
import type { Overrides, ProjectTable } from './project.ts';

export type TableEntry = {
  readonly name: string;
  readonly settings: TableConfig;
  readonly written?: TableConfig;
  readonly queryLines?: TableSpec['queryLines'];
};

/** The tables configured for an environment, in the file's order, by lower-case name. */
export function tableEntries(
  loaded: Pick<LoadedConfig, 'config' | 'path' | 'problem'> & Partial<Pick<LoadedConfig, 'source'>>,
  environment: string,
): Map<string, TableEntry> {
  const entries = new Map<string, TableEntry>();
  for (const [name, written] of Object.entries(loaded.config.tables ?? {})) {
    if (written?.environments?.includes(environment) === false) continue;
    const { names, query, where, columns } = written ?? {};
    const settings = { ...written, ...withVariables(loaded, ['tables', name], { names, query, where, columns }) };
    const { source } = loaded;
    const queryLines =
      query && source ? both((side) => source.lineAt(source.offsetOf(['tables', name, 'query', side]))) : undefined;
    entries.set(name.toLowerCase(), { name, settings, written: written ?? undefined, queryLines });
  }
  return entries;
}

export function withoutUndefined<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as T;
}

function perSide(sql: string | Partial<Both<string>> | undefined): Partial<Both<string>> | undefined {
  return typeof sql === 'string' ? { old: sql, new: sql } : sql;
}

/** Only where variables were filled in. */
function asWritten(filled: ColumnConfig['sql'], written: ColumnConfig['sql']): Partial<Both<string>> | undefined {
  return isDeepStrictEqual(filled, written) ? undefined : perSide(written);
}

function columnSpec({ sql, abs_tolerance, compare, ...rest }: ColumnConfig, written?: ColumnConfig): ColumnSpec {
  return withoutUndefined({
    ...rest,
    sql: perSide(sql),
    sqlAsWritten: asWritten(sql, written?.sql),
    absTolerance: abs_tolerance,
    compare: compare && [compare].flat(),
  });
}

function columnSpecs(columns: TableConfig['columns'], written?: TableConfig['columns']): ColumnSpecs | undefined {
  return (
    columns &&
    Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, columnSpec(column, written?.[name])]))
  );
}

function sideNames(name: string, ...written: TableConfig['names'][]): TableSpec['names'] {
  const templates = both((side) => written.findLast((names) => names?.[side])?.[side]);
  if (!templates.old && !templates.new) return undefined;
  return withoutUndefined(both((side) => templates[side] && nameFrom(templates[side], name)));
}

/** The command line wins over the table's settings, and those over the defaults. Ignored columns add up. */
export function projectTable(
  { name, settings: own, written, queryLines }: Pick<TableEntry, 'name'> & Partial<TableEntry>,
  defaults: Config['defaults'],
  { key: keyOverride, settings: given = {}, ...overrides }: Overrides,
): ProjectTable {
  const settings = { ...defaults, ...own, ...withoutUndefined(given) };
  const key = keyOverride ?? settings.composite_key;
  const ignore = [defaults?.ignore, own?.ignore, given.ignore, overrides.ignore].flatMap((names) => names ?? []);
  const waivers = (settings.waivers ?? []).map((waiver) => ({ ...waiver, ceiling: String(waiver.ceiling) }));
  const maxGaps = waivers.flatMap(({ column, max_gap: gap }) =>
    column === undefined || gap === undefined ? [] : { column, gap },
  );
  const spec: TableSpec = withoutUndefined({
    name,
    names: sideNames(name, defaults?.names, given.names ?? own?.names),
    query: perSide(settings.query),
    ...(!given.query && { queryAsWritten: asWritten(own?.query, written?.query), queryLines }),
    key: key && { columns: key, source: 'pinned' },
    tolerance: settings.tolerance,
    trim: settings.trim,
    columns: columnSpecs(given.columns) ?? columnSpecs(own?.columns, written?.columns),
    columnDefaults: columnSpecs(defaults?.columns),
    where: perSide(settings.where),
    dateColumn: settings.date_col,
    sample: settings.sample,
    timeoutSeconds: given.timeout ?? own?.timeout ?? defaults?.timeouts?.[settings.tier ?? 1] ?? defaults?.timeout,
    maxScanBytes: settings.max_scan === undefined ? undefined : parseSize(settings.max_scan),
    exactKeys: waivers.some(({ column }) => column === undefined) || settings.exact_keys,
    exact: settings.exact,
    maxGaps: maxGaps.length > 0 ? maxGaps : undefined,
    mask: settings.mask,
    ...withoutUndefined(overrides),
    ignore: ignore.length > 0 ? ignore : undefined,
  });
  return {
    spec: spec.sample === 1 ? { ...spec, sample: undefined } : spec,
    configured: own !== undefined,
    snapshotRows: settings.snapshot_rows,
    tier: settings.tier,
    blocking: settings.blocking ?? (settings.tier ?? 1) === 1,
    waivers,
  };
}
