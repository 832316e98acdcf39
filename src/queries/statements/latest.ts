// How far a side has been loaded.
import { type ColumnType, isTime } from '../../model/column-type.ts';
import type { Side } from '../../model/sides.ts';
import { fromClause, type Table } from '../scan.ts';
import { asBigint, type Statement, selectText } from '../sql.ts';

/** The latest date in the rows where `condition` holds: ticks for a time, and otherwise as it is written. */
export function latestStatement(
  { dialects, relations, conditions }: Table,
  side: Side,
  { sql, parsed }: { readonly sql: string; readonly parsed: ColumnType },
  condition: string,
): Statement<string | undefined> {
  const dialect = dialects[side];
  const latest = `SELECT max(${sql}) AS latest FROM ${fromClause(relations[side], [...conditions[side], condition])}`;
  return {
    purpose: 'find the latest date',
    sql: `${selectText(dialect, [isTime(parsed) ? asBigint(dialect.ticks('latest', parsed)) : 'latest'])}\nFROM (${latest}) l`,
    read: ([row]) => row?.[0] ?? undefined,
  };
}

/** The rows in which each test holds. The first must hold wherever another does. */
export function countsStatement(
  { dialects, relations, conditions }: Table,
  side: Side,
  tests: readonly [string, ...string[]],
): Statement<number[]> {
  const counts = tests.map((test) => `count(CASE WHEN ${test} THEN 1 END)`);
  return {
    purpose: 'count the latest rows',
    sql: `${selectText(dialects[side], counts)}\nFROM ${fromClause(relations[side], [...conditions[side], tests[0]])}`,
    read: ([row = []]) => row.map(Number),
  };
}
