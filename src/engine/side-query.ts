// A query in place of a side's table: what may be sent, and what may be shown.
import { Problem } from '../model/errors.ts';
import type { Side } from '../model/sides.ts';
import { nameOn, type TableSpec } from '../model/spec.ts';
import type { Dialect } from '../queries/dialect.ts';
import { readOnlyQuery } from '../queries/written/read-only.ts';
import { SqlFault } from '../queries/written/structure.ts';
import { tokenize } from '../queries/written/tokens.ts';
import type { Driver, QueryContext, TableSource } from './driver.ts';

/** A side's query, if it has one, ready to go between brackets. Anything but one read-only statement is refused. */
export function checkedQuery({ query, queryLines }: TableSpec, side: Side, { syntax }: Dialect): string | undefined {
  const sql = query?.[side];
  try {
    return sql === undefined ? undefined : readOnlyQuery(sql, syntax);
  } catch (error) {
    if (!(error instanceof SqlFault)) throw error;
    const place = queryLines?.[side] ? `, at line ${queryLines[side]} of the config,` : '';
    const rule = 'It was not sent: a query must be one statement that only reads.';
    throw new Problem('input', `The ${side} side's query${place} ${error.message}. ${rule}`);
  }
}

/** Gives the way to put the variables back in a statement or a message, in place of the strings that they filled. */
export function hidingVariables({ query, queryAsWritten }: TableSpec, side: Side, { syntax }: Dialect) {
  const stringsIn = (sql = '') => tokenize(sql, syntax).flatMap(({ type, text }) => (type === 'string' ? text : []));
  const written = stringsIn(queryAsWritten?.[side]);
  const filled = queryAsWritten?.[side] === undefined ? [] : stringsIn(query?.[side]);
  // A variable that brings quotes of its own leaves no telling which string is whose.
  const standIn = (at: number) => (filled.length === written.length && written[at]) || "'…'";
  const secrets = filled.flatMap((value, at) => (written.includes(value) ? [] : { value, shown: standIn(at) }));
  return (text: string) => secrets.reduce((rest, { value, shown }) => rest.split(value).join(shown), text);
}

/** A side's table or query, for a caller that keeps no log and no cost. */
export async function describeSide(
  driver: Driver,
  spec: TableSpec,
  side: Side,
  context: QueryContext,
): Promise<TableSource> {
  const query = checkedQuery(spec, side, driver.dialect);
  if (!query) return driver.describe(nameOn(spec, side), context);
  return driver
    .describeQuery(query, (sql) => driver.query(sql, context), context)
    .catch((error: unknown) => {
      throw error instanceof Problem ? error.reworded(hidingVariables(spec, side, driver.dialect)) : error;
    });
}
