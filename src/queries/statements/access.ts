import type { Dialect } from '../dialect.ts';

/** Needs a sign-in and the right to run statements, and no table. */
export function pingSql(dialect: Dialect): string {
  return `SELECT ${dialect.text('1')} AS answer`;
}

/** The engine checks the right to read every column and the user's own SQL, and scans nothing. */
export function emptyReadSql(
  dialect: Dialect,
  relation: string,
  expressions: readonly string[],
  where?: string,
): string {
  // The line breaks end any comment in the user's SQL.
  const selected = ['*', ...expressions.map((sql, index) => `(${sql}\n) AS driftscope_${index}`)].join(', ');
  const condition = where === undefined ? '' : ` WHERE (${where}\n)`;
  return `${pingSql(dialect)} FROM (SELECT ${selected} FROM ${relation} AS t${condition}) AS q LIMIT 0`;
}
