import { closest } from 'fastest-levenshtein';
import { Problem } from '../model/errors.ts';
import { type Both, both, onBoth, SIDES, type Side } from '../model/sides.ts';
import { type ColumnSpec, DEFAULT_TOLERANCE, type TableSpec } from '../model/spec.ts';
import { type ColumnType, isInteger, isNumber, parseType } from '../queries/column-type.ts';
import type { Dialect } from '../queries/dialect.ts';
import { typesStatement } from '../queries/row-statements.ts';
import { isNested, ruleFor, TEXT_RULE } from '../queries/rule.ts';
import type { Column, Table } from '../queries/scan.ts';
import type { SourceColumn, TableSource } from './driver.ts';
import { tableFilters } from './filters.ts';
import type { Session } from './runner.ts';

export type SideColumn = SourceColumn & { readonly sql: string; readonly parsed: ColumnType };

/** A column of either side. It has `column` when it can be compared. */
export type Entry = {
  readonly name: string;
  readonly sides: Both<SideColumn | undefined>;
  readonly notes: readonly string[];
  readonly ignored: boolean;
  readonly column?: Column;
};

export type Plan = {
  readonly table: Table;
  readonly sources: Both<TableSource>;
  readonly entries: readonly Entry[];
  /** What narrows the comparison, in words. */
  readonly filters: readonly string[];
};

const folded = (name: string) => name.toLowerCase();

export async function makePlan(session: Session, dialects: Both<Dialect>, spec: TableSpec): Promise<Plan> {
  const sources = await onBoth((side) => session.describe(side, spec.names?.[side] ?? spec.name));
  const idOf = columnIds(sources);
  const columns = await onBoth((side) => sideColumns(session, side, dialects[side], sources[side], spec, idOf));
  const settings = new Map(Object.entries(spec.columns ?? {}).map(([name, column]) => [folded(name), column]));
  const ignored = new Set(spec.ignore?.map(folded));

  const entries = [...new Set([...columns.old.keys(), ...columns.new.keys()])].map((id): Entry => {
    const sides = both((side) => columns[side].get(id));
    const name = (sides.old ?? sides.new)?.name ?? id;
    const tolerance = settings.get(folded(id))?.tolerance ?? spec.tolerance;
    const paired = sides.old && sides.new && pair(name, { old: sides.old, new: sides.new }, dialects, tolerance);
    return { name, sides, ignored: ignored.has(folded(id)), notes: [], ...paired };
  });
  for (const name of Object.keys(spec.columns ?? {})) findEntry(entries, name, 'The config has settings for column');

  const { conditions, filters } = tableFilters(spec, dialects, (name, role) => findEntry(entries, name, role));
  return {
    table: { dialects, relations: both((side) => sources[side].relation), conditions },
    sources,
    entries,
    filters,
  };
}

/** Case is ignored, except between names that would otherwise be one. */
function columnIds(sources: Both<TableSource>): (name: string) => string {
  const clashing = new Set<string>();
  for (const side of SIDES) {
    const seen = new Set<string>();
    for (const { name } of sources[side].columns) (seen.has(folded(name)) ? clashing : seen).add(folded(name));
  }
  return (name) => (clashing.has(folded(name)) ? name : folded(name));
}

/** A side's columns by the id of their common name, with the config's renames and expressions applied. */
async function sideColumns(
  session: Session,
  side: Side,
  dialect: Dialect,
  source: TableSource,
  spec: TableSpec,
  idOf: (name: string) => string,
) {
  const settings: [string, ColumnSpec][] = Object.entries(spec.columns ?? {});
  const commonNames = new Map(
    settings.flatMap(([name, { names }]) => (names?.[side] ? [[folded(names[side]), name] as const] : [])),
  );
  const columns = new Map<string, SideColumn>();
  const add = (column: SourceColumn, sql: string) =>
    columns.set(idOf(column.name), { ...column, sql, parsed: parseType(column.type, dialect) });

  for (const column of source.columns) {
    const name = commonNames.get(folded(column.name)) ?? column.name;
    if (columns.has(idOf(name))) {
      throw new Problem('input', `Two columns on the ${side} side go by the name ${name}. Rename one of them.`);
    }
    add({ ...column, name }, column.sql ?? dialect.identifier(column.name));
  }

  // The line break ends a trailing comment.
  const computed = settings.flatMap(([name, { sql }]) => (sql?.[side] ? [{ name, sql: `(${sql[side]}\n)` }] : []));
  if (computed.length) {
    const expressions = computed.map(({ sql }) => sql);
    const types = await session.ask(side, typesStatement(dialect, source.relation, expressions));
    for (const [index, { name, sql }] of computed.entries()) add({ name, type: types[index] ?? '' }, sql);
  }
  return columns;
}

function pair(name: string, sides: Both<SideColumn>, dialects: Both<Dialect>, tolerance: number | undefined) {
  const sql = both((side) => sides[side].sql);
  const types = both((side) => sides[side].parsed);
  const guessed = SIDES.some((side) => sides[side].textSql !== undefined);
  const blank = SIDES.find((side) => sides[side].blank);

  // A guess must not buy a tolerance: one fraction among a million ids would otherwise blur them all.
  const strict = guessed && SIDES.some((side) => isInteger(types[side])) && (tolerance ?? 0) <= DEFAULT_TOLERANCE;
  const rule = ruleFor(types, strict ? 0 : (tolerance ?? DEFAULT_TOLERANCE), dialects.old === dialects.new);
  if (rule) {
    const changed = JSON.stringify(types.old) !== JSON.stringify(types.new) && !blank;
    return {
      column: { name, rule, sql },
      notes: changed ? [`Type changed from ${sides.old.type} to ${sides.new.type}.`] : [],
    };
  }

  const filled = sides[blank === 'old' ? 'new' : 'old'];
  const alike = blank && ruleFor({ old: filled.parsed, new: filled.parsed }, DEFAULT_TOLERANCE, true);
  if (alike && dialects.old === dialects.new && isNested(alike)) {
    return { column: { name, rule: alike, sql: { ...sql, [blank]: `CAST(NULL AS ${filled.type})` } } };
  }
  if (!guessed || SIDES.some((side) => ['array', 'map', 'struct'].includes(types[side].family))) return undefined;
  return {
    column: {
      name,
      rule: { ...TEXT_RULE, numeric: SIDES.some((side) => isNumber(types[side]) && !isInteger(types[side])) },
      sql: both((side) => sides[side].textSql ?? sql[side]),
    },
    notes: blank
      ? []
      : [`Read as ${sides.old.type} on the old side and ${sides.new.type} on the new, so compared as text.`],
  };
}

/** `role` starts the sentence of the error: "The key names column". */
export function findEntry(entries: readonly Entry[], name: string, role: string): Entry {
  const [entry, twin] = entries.filter((each) => folded(each.name) === folded(name));
  if (twin)
    throw new Problem('input', `${role} ${name}, which could be ${entry?.name} or ${twin.name}. Rename one of them.`);
  if (entry) return entry;
  const names = entries.map((each) => each.name);
  throw new Problem('input', `${role} ${name}, which neither side has. The nearest name is ${closest(name, names)}.`);
}

export function whyNotComparable({ sides }: Entry): string {
  if (!sides.old || !sides.new) return `It is on the ${sides.old ? 'old' : 'new'} side only.`;
  return `Its types cannot be compared: ${sides.old.type} on the old side and ${sides.new.type} on the new. Cast one side with an SQL expression in the config.`;
}

export function findColumn(plan: Plan, name: string, role: string): Column {
  const entry = findEntry(plan.entries, name, role);
  if (entry.column) return entry.column;
  throw new Problem('input', `${role} ${entry.name}. ${whyNotComparable(entry)}`);
}

export function columnIfAny(plan: Plan, name: string | undefined): Column | undefined {
  return plan.entries.find((entry) => name !== undefined && folded(entry.name) === folded(name))?.column;
}

export function comparedColumns(plan: Plan): Column[] {
  return plan.entries.flatMap(({ column, ignored }) => (column && !ignored ? [column] : []));
}
