import { string } from '../../local/sql.ts';

/** A habit of writing that holds for a whole file, and that its values do not always give away. */
export type Convention = 'day first' | 'month first' | 'decimal point' | 'decimal comma';

/** One way to read a column's text as values. Its patterns mean the same to JavaScript and to DuckDB. */
export type Reading = {
  readonly type: string;
  /** Matches a whole cell. DuckDB's casts alone are too forgiving: they round 1.5 to 2 and read 007 as 7. */
  readonly pattern: string;
  /** Found anywhere in a cell, it rules the cell out. */
  readonly veto?: string;
  /** SQL for the value of a matching cell; NULL when it has none after all, like 30 February. */
  readonly value: (text: string) => string;
  /** A cheap SQL test that spares most cells the patterns. What it passes must match them and have a value. */
  readonly shortcut?: (text: string) => string;
  readonly convention?: Convention;
};

export function fitsAll({ pattern, veto }: Reading, cells: readonly string[]): boolean {
  const whole = new RegExp(`^(?:${pattern})$`);
  const vetoed = veto === undefined ? undefined : new RegExp(veto);
  return cells.every((cell) => whole.test(cell) && !vetoed?.test(cell));
}

/** SQL for the cell's value, or `otherwise` when the cell does not fit. */
export function strictSql({ pattern, veto, value, shortcut }: Reading, text: string, otherwise = 'NULL'): string {
  const allowed = veto ? ` AND NOT regexp_matches(${text}, ${string(veto)})` : '';
  const matches = `regexp_full_match(${text}, ${string(pattern)})${allowed}`;
  const checked = `coalesce(CASE WHEN ${matches} THEN ${value(text)} END, ${otherwise})`;
  return shortcut ? `CASE WHEN ${shortcut(text)} THEN ${value(text)} ELSE ${checked} END` : checked;
}

export const castTo = (type: string) => (text: string) => `TRY_CAST(${text} AS ${type})`;

export const printsBack = (type: string) => (text: string) => `CAST(${castTo(type)(text)} AS VARCHAR) = ${text}`;
