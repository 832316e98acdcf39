import type { Report } from '../model/result.ts';
import { noTableHadRows } from '../model/verdicts.ts';

/**
 * The status that the command exits with for a report: 0 nothing blocking, 1 data differs, 2 could not finish.
 * A table that does not say whether it blocks, as none from `compare` does, blocks.
 */
export function exitStatus({ tables }: Pick<Report, 'tables'>): 0 | 1 | 2 {
  const blocking = tables.filter((table) => table.blocking ?? true).map(({ status }) => status);
  if (blocking.includes('FAIL')) return 1;
  return blocking.includes('ERROR') || blocking.includes('TIMEOUT') || noTableHadRows(tables) ? 2 : 0;
}
