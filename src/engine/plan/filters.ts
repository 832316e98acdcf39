import type { ColumnType } from '../../model/column-type.ts';
import { CellProblem, Problem } from '../../model/errors.ts';
import type { Filter } from '../../model/facts.ts';
import { type Both, both, onBoth, SIDES } from '../../model/sides.ts';
import { COMMON, type TableSpec } from '../../model/spec.ts';
import { inSlice, sortsByTime, spellingsStatement, timeBound } from '../../queries/conditions.ts';
import type { Column, Table } from '../../queries/scan.ts';
import type { QuerySession } from '../runner.ts';
import { commonEnd, type DateBounds } from './common-end.ts';

type Filterable = {
  readonly name: string;
  readonly sides: Both<{ readonly sql: string; readonly parsed: ColumnType } | undefined>;
  readonly column?: Column;
};

/** The config's conditions, the window of dates and the slices, as SQL for each side and as facts. */
export async function tableFilters(
  session: QuerySession,
  spec: TableSpec,
  { dialects, relations }: Pick<Table, 'dialects' | 'relations'>,
  find: (name: string, role: string) => Filterable,
) {
  const conditions = both((side): string[] => (spec.where?.[side] ? [spec.where[side]] : []));

  async function boundsOn(entry: Filterable): Promise<DateBounds> {
    // A bound in another spelling than the column's would keep the wrong rows, or none, and the table would pass.
    const examples = await onBoth(async (side) => {
      const column = entry.sides[side];
      if (column?.parsed.family !== 'text' && column?.parsed.family !== 'exact') return undefined;
      const written = (which: 'usual' | 'others') =>
        session.ask(side, spellingsStatement(dialects[side], relations[side], column.sql, column.parsed, which));
      const others = await written('others');
      if (others.length === 0) return undefined;
      // Beside usual dates, the others are stand-ins for "unknown", like -1.
      return others.find(sortsByTime) ?? (await written('usual'))[0] ?? others[0];
    });
    return (side, operator, moment) => {
      const column = entry.sides[side];
      const condition =
        column && timeBound(dialects[side], column.sql, column.parsed, operator, moment, examples[side]);
      if (!condition) throw notDates(entry.name, side);
      return condition;
    };
  }

  async function between(entry: Filterable, from: string | undefined, before: string | undefined): Promise<Filter[]> {
    if (from === undefined && before === undefined) return [];
    const bound = await boundsOn(entry);
    for (const side of SIDES) {
      if (from !== undefined) conditions[side].push(bound(side, '>=', utcMoment(from)));
      if (before !== undefined && before !== COMMON) conditions[side].push(bound(side, '<', utcMoment(before)));
    }
    const end = before === COMMON && (await commonEnd(session, { dialects, relations, conditions }, entry, bound));
    if (!end) return [];
    for (const side of SIDES) conditions[side].push(end.conditions[side]);
    return [end.filter];
  }

  const dates = spec.dateColumn && find(spec.dateColumn, 'date_col names column');
  const ends = dates ? await between(dates, spec.since, spec.until) : [];

  for (const slice of spec.slices ?? []) {
    const entry = find(slice.column, 'The slice names column');
    if (!('value' in slice || 'bounds' in slice)) {
      await between(entry, slice.from, slice.before);
      continue;
    }
    for (const side of SIDES) {
      conditions[side].push(entry.column ? inSlice(dialects[side], side, entry.column, slice) : 'FALSE');
    }
  }
  return { conditions, filters: [...filtersOf(spec), ...ends] };
}

function filtersOf({ where = {}, dateColumn, since, until, slices = [] }: TableSpec): Filter[] {
  const filters = SIDES.flatMap((side): Filter[] => (where[side] ? [{ kind: 'where', side, sql: where[side] }] : []));
  if (where.old && where.old === where.new) filters.splice(0, 2, { kind: 'where', sql: where.old });
  if (dateColumn)
    filters.push({
      kind: 'dates',
      slice: { column: dateColumn, from: since, before: until === COMMON ? undefined : until },
    });
  return [...filters, ...slices.map((slice): Filter => ({ kind: 'slice', slice }))];
}

const notDates = (name: string, side: string) =>
  new Problem(
    'input',
    `${name} is not a date or a timestamp on the ${side} side, nor written like 2026-01-31 or 20260131 in UTC. Cast it with an SQL expression in the config.`,
  );

function utcMoment(written: string): string {
  const zoned = written.length <= 10 || /(z|[-+]\d\d:?\d\d)$/i.test(written);
  const time = new Date(`${written.replace(' ', 'T')}${zoned ? '' : 'Z'}`);
  if (!/^\d{4}-\d\d-\d\d/.test(written) || Number.isNaN(time.getTime())) {
    throw new CellProblem(written, (bound) => `${bound} is not a date. Write 2026-01-31 or 2026-01-31T12:00:00Z.`);
  }
  // Date keeps only milliseconds.
  const fraction = /\.\d*[1-9]/.exec(written)?.[0] ?? '';
  return time.toISOString().slice(0, 19).replace('T', ' ') + fraction;
}
