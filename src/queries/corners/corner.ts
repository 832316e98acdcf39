import type { EngineName } from '../dialect.ts';

/** How a corner shows in a model's SQL. Comments and Jinja are never looked at. */
export type Spot =
  /** A call to one of these functions, whose arguments (in lower case, counted from 0) fit the patterns. */
  | { readonly calls: readonly string[]; readonly arity?: number; readonly args?: Readonly<Record<number, RegExp>> }
  /** A global pattern over lower-case code in which the inside of every string is blank. */
  | { readonly code: RegExp; readonly unlessLineHas?: RegExp };

/** SQL that reads the same on each engine, or is the obvious port, and may answer differently. */
export type Corner = {
  readonly id: string;
  readonly group: 'dates' | 'division' | 'casts' | 'rounding' | 'nulls' | 'strings' | 'arrays';
  readonly title: string;
  readonly sql: Readonly<Record<EngineName, string>>;
  /** What to write on an engine to get another's answer: one entry for each other answer there is. */
  readonly rewrites: Readonly<Record<EngineName, readonly string[]>>;
  /** One sentence, for the usual move from Trino to Spark. */
  readonly advice: string;
  readonly spots: readonly Spot[];
  /** The cause kinds that it typically produces. */
  readonly causes: readonly string[];
  /** The spelling of a number is the point, so `1.0E7` and `10000000.0` are two answers. */
  readonly spelling?: boolean;
  /** Trino and Spark agree, so it is no hazard to a project that never runs on DuckDB. */
  readonly duckdbOnly?: boolean;
  /** Engines that are known to refuse it, where it is sent in a statement of its own. */
  readonly refusedBy?: readonly EngineName[];
};

export function everywhere<T>(value: T): Record<EngineName, T> {
  return { trino: value, spark: value, duckdb: value };
}

/** An expression over a few rows of one column, `x`. */
export function over(values: readonly string[], select: string, rest = ''): string {
  return `(SELECT ${select} FROM (VALUES ${values.map((value) => `(${value})`).join(', ')}) AS t(x)${rest})`;
}

export function castTo(type: RegExp): Spot {
  return { calls: ['cast', 'try_cast'], args: { 0: new RegExp(`\\bas (?:${type.source})$`) } };
}
