import { Problem } from '../model/errors.ts';
import { showValue } from '../model/format.ts';
import { type Both, both, SIDES } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { ColumnType } from '../queries/column-type.ts';
import { equals, timeBound } from '../queries/conditions.ts';
import type { Dialect } from '../queries/dialect.ts';
import type { Column } from '../queries/scan.ts';
import { MASK } from './mask.ts';

type Filterable = {
  readonly name: string;
  readonly sides: Both<{ readonly sql: string; readonly parsed: ColumnType } | undefined>;
  readonly column?: Column;
};

/** The config's conditions, the window of dates and the slices, as SQL for each side and in words. */
export function tableFilters(
  spec: TableSpec,
  dialects: Both<Dialect>,
  find: (name: string, role: string) => Filterable,
) {
  const conditions = both((side): string[] => (spec.where?.[side] ? [spec.where[side]] : []));
  const alike = conditions.old[0] === conditions.new[0];
  const filters = alike
    ? [...conditions.old]
    : SIDES.flatMap((side) => conditions[side].map((sql) => `${side}: ${sql}`));

  function bound(entry: Filterable, operator: '>=' | '<', written: string | undefined, hidden = false) {
    if (written === undefined) return;
    for (const side of SIDES) {
      const column = entry.sides[side];
      const condition = column && timeBound(column.sql, column.parsed, operator, utcMoment(written));
      if (!condition) throw new Problem('input', `${entry.name} is not a date or a timestamp on the ${side} side.`);
      conditions[side].push(condition);
    }
    filters.push(`${entry.name} ${operator === '<' ? 'before' : 'from'} ${hidden ? MASK : written}`);
  }

  if (spec.dateColumn) {
    const entry = find(spec.dateColumn, 'date_col names column');
    bound(entry, '>=', spec.since);
    bound(entry, '<', spec.until);
  }

  for (const slice of spec.slices ?? []) {
    const entry = find(slice.column, 'The slice names column');
    if (!('value' in slice)) {
      bound(entry, '>=', slice.from, spec.mask);
      bound(entry, '<', slice.before, spec.mask);
      continue;
    }
    for (const side of SIDES) {
      conditions[side].push((entry.column && equals(dialects[side], side, entry.column, slice.value)) ?? 'FALSE');
    }
    filters.push(`${entry.name} = ${spec.mask ? MASK : showValue(slice.value)}`);
  }
  return { conditions, filters };
}

function utcMoment(written: string): string {
  const zoned = written.length <= 10 || /(z|[-+]\d\d:?\d\d)$/i.test(written);
  const time = new Date(`${written.replace(' ', 'T')}${zoned ? '' : 'Z'}`);
  if (!/^\d{4}-\d\d-\d\d/.test(written) || Number.isNaN(time.getTime())) {
    throw new Problem('input', `${written} is not a date. Write 2026-01-31 or 2026-01-31T12:00:00Z.`);
  }
  return time
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z$/, '');
}
