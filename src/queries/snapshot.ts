// SQL over the columns that dbt adds to a snapshot. Columns are given as SQL too.
import type { Dialect } from './dialect.ts';

/** `currentValidTo` is the snapshot's setting for what a current row holds in place of NULL. */
export function isOpen(validTo: string, currentValidTo: string | undefined): string {
  if (!currentValidTo) return `${validTo} IS NULL`;
  // The setting is SQL for one engine, but the day that it names can be spelled for any.
  const day = currentValidTo.match(/\d{4}-\d\d-\d\d/)?.[0];
  const marked = day ? `CAST(${validTo} AS DATE) = DATE '${day}'` : `${validTo} = ${currentValidTo}`;
  return `(${validTo} IS NULL OR ${marked})`;
}

/** dbt writes the flag as text, and leaves it NULL on rows from before it was turned on. */
export function isDeletion(flag: string, dialect: Dialect): string {
  return `coalesce(lower(${dialect.text(flag)}), 'false') = 'true'`;
}

export const unless = (condition: string, value: string) => `CASE WHEN NOT (${condition}) THEN ${value} END`;

/** `to` is NULL on a current row. */
export type Versions = { readonly entity: readonly string[]; readonly from: string; readonly to: string };

/** Versions that cannot be told apart share a number, so that it never depends on the order of reading. */
export function versionsAgo({ entity, from, to }: Versions): string {
  return `dense_rank() OVER (PARTITION BY ${entity.join(', ')} ORDER BY ${from} DESC NULLS LAST, ${to} DESC NULLS FIRST) - 1`;
}

/** The end of a version that the next one replaced. NULL for a current row, and for one that a deletion closed. */
export function endByUpdate({ entity, from, to }: Versions): string {
  const next = `lead(${from}) OVER (PARTITION BY ${entity.join(', ')} ORDER BY ${from} NULLS LAST, ${to} NULLS LAST)`;
  return `CASE WHEN ${to} = ${next} THEN ${to} END`;
}

/** A relation with one more column. Filters and slices then apply after it, so they cannot hide a row's versions. */
export function withColumn(relation: string, sql: string, name: string): string {
  return `(SELECT t.*, ${sql} AS ${name} FROM ${relation} t)`;
}
