import { Problem } from '../model/errors.ts';
import type { Side } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { Dialect } from '../queries/dialect.ts';
import { readOnlyQuery } from '../queries/written/read-only.ts';
import { SqlFault } from '../queries/written/structure.ts';

/** A side's query, if it has one, ready to go between brackets. Anything but one read-only statement is refused. */
export function checkedQuery({ query }: Pick<TableSpec, 'query'>, side: Side, { syntax }: Dialect): string | undefined {
  const sql = query?.[side];
  try {
    return sql === undefined ? undefined : readOnlyQuery(sql, syntax);
  } catch (error) {
    if (!(error instanceof SqlFault)) throw error;
    const rule = 'A query must be one statement that only reads, so nothing was sent.';
    throw new Problem('input', `The ${side} side's query ${error.message}. ${rule}`);
  }
}
