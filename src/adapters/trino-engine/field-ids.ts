// Iceberg knows a field by its id, which only a query's plan shows. Asking for a plan reads no data.
import type { SendStatement, SourceColumn } from '../../engine/driver.ts';
import type { ColumnType } from '../../model/column-type.ts';
import { trino } from '../../queries/dialects/trino/dialect.ts';

/** `id:name:type`, in a line such as `amount_2 := 7:amount:bigint`. */
const FIELD_READ = / := (\d+:.*)/g;

function fieldsIn(sql: string, type: ColumnType): string[] {
  if (type.family !== 'struct') return [];
  return type.fields.flatMap((field) => {
    const path = `${sql}.${trino.identifier(field.name)}`;
    return [path, ...fieldsIn(path, field.type)];
  });
}

/** Whether two states of a table have the same fields. `undefined` if the plan does not say. */
export async function haveSameFields(
  relations: readonly [string, string],
  columns: readonly SourceColumn[],
  send: SendStatement,
): Promise<boolean | undefined> {
  // The plan shows a struct's field only if the query names it, and does so below the join.
  const fields = columns.flatMap(({ name, type }) => fieldsIn(`t.${trino.identifier(name)}`, trino.parseType(type)));
  const scans = relations.map((relation) => `(SELECT ${['*', ...fields].join(', ')} FROM ${relation} AS t)`);
  const { rows } = await send(`EXPLAIN SELECT * FROM ${scans.join(' CROSS JOIN ')}`);
  const read = [...rows.join('\n').matchAll(FIELD_READ)].map(([, field]) => field);
  if (read.length === 0) return undefined;
  return read.length === 2 * new Set(read).size;
}
