// How much of the two sides a report speaks for.
import type { ColumnResult, Coverage, Skipped, TableResult } from './result.ts';
import { wasCompared } from './verdicts.ts';

/** What is known of the tables beyond a report's own. */
export type Surroundings = Pick<Coverage, 'listed' | 'skipped'>;

export function ignoredColumns({ settings = [] }: TableResult): string[] {
  return settings.flatMap(({ name, columns = [] }) => (name === 'ignore' ? columns : []));
}

const hasComparedValues = ({ verdict }: ColumnResult) => verdict !== 'missing' && verdict !== 'not_compared';

/** A table's result wins over what `surroundings` say of it, unless they tell why it could not finish. */
export function coverageOf(results: readonly TableResult[], { listed, skipped: known }: Surroundings): Coverage {
  const compared = results.filter(wasCompared);
  const idsOf = (tables: readonly { name: string }[]) => new Set(tables.map(({ name }) => name.toLowerCase()));
  const [done, explained] = [idsOf(compared), idsOf(known)];
  const unfinished = results
    .filter(({ name }) => !explained.has(name.toLowerCase()))
    .map(({ name }): Skipped => ({ name, reason: 'unfinished' }));
  const skipped = [...known, ...unfinished].filter(({ name }) => !done.has(name.toLowerCase()));
  const columns = compared.flatMap((table) => table.columns);
  return {
    listed,
    tables: { compared: compared.length, total: compared.length + skipped.length },
    columns: {
      compared: columns.filter(hasComparedValues).length,
      total: columns.length + compared.flatMap(ignoredColumns).length,
    },
    skipped,
  };
}
