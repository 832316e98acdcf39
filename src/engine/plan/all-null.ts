// Two columns whose types have no rule still agree if neither holds a value.
import { TEXT_RULE } from '../../model/rule.ts';
import { both, SIDES } from '../../model/sides.ts';
import type { Table } from '../../queries/scan.ts';
import { valueCountsStatement } from '../../queries/statements/keys.ts';
import { type QuerySession, splitting } from '../runner.ts';
import type { Entry } from './plan.ts';

/** The entries, with a column for each that could not be paired and is NULL in every row that is compared. */
export async function withAllNullPaired(session: QuerySession, table: Table, entries: readonly Entry[]) {
  let empty = entries.filter(({ column, ignored, sides }) => !column && !ignored && sides.old && sides.new);
  for (const side of SIDES) {
    const values = empty.map(({ sides }) => sides[side]?.sql as string);
    const counts = await splitting(
      values,
      (part) => session.ask(side, valueCountsStatement(table, side, part)),
      () => Number.NaN,
    );
    empty = empty.filter((_, index) => counts[index] === 0);
  }
  return entries.map((entry): Entry => {
    if (!empty.includes(entry)) return entry;
    const sql = both((side) => table.dialects[side].text('NULL'));
    return { ...entry, notes: ['type_changed'], column: { name: entry.name, rule: TEXT_RULE, sql } };
  });
}
