import { formatCount, formatEstimate, plural, scopeLabels } from '../../model/format.ts';
import type { ColumnResult, Report, Status, TableResult } from '../../model/result.ts';
import { atFault, hasNoRows, keysDiffer, sharesNoKey } from '../../model/verdicts.ts';

export const WORST_STATUS_FIRST: readonly Status[] = ['FAIL', 'ERROR', 'TIMEOUT', 'WARN', 'PASS'];

export function finished({ status }: TableResult): boolean {
  return status !== 'ERROR' && status !== 'TIMEOUT';
}

/** The run as a whole, if it had a table. One that does not block can make it no worse than WARN. */
export function overallStatus({ tables }: Report): Status | undefined {
  const counted = tables.map(({ status, blocking }) => (blocking === false && status !== 'PASS' ? 'WARN' : status));
  return WORST_STATUS_FIRST.find((status) => counted.includes(status));
}

export function counted(count: number, noun: string, verb: string): string {
  return `${plural(count, noun)} ${verb}${count === 1 ? 's' : ''}`;
}

function keyFindings({ rows, key }: TableResult): string[] {
  if (key && keysDiffer(key)) {
    const only = (count: number, side: string) =>
      count > 0 ? [`${key.estimated ? '≈' : ''}${plural(count, 'key')} only in ${side}`] : [];
    const duplicates = `duplicated keys (${formatCount(key.duplicates_old)} → ${formatCount(key.duplicates_new)})`;
    return [...only(key.only_old, 'old'), ...only(key.only_new, 'new'), ...(key.uneven ? [duplicates] : [])];
  }
  return rows && rows.old !== rows.new ? [`${formatCount(rows.old)} → ${plural(rows.new, 'row')}`] : [];
}

/** What was found, in a few words: `2 keys only in new, 1 of 12 columns differs (sampled 10%)`. */
export function findings(table: TableResult): string {
  const { columns, rows, waivers = [] } = table;
  const faulty = columns.filter(atFault).length;
  const unchecked = columns.filter(({ verdict }) => verdict === 'not_compared').length;
  const parts = keyFindings(table);
  if (faulty > 0)
    parts.push(`${formatCount(faulty)} of ${plural(columns.length, 'column')} differ${faulty === 1 ? 's' : ''}`);
  if (hasNoRows(table)) parts.unshift('no rows on either side');
  else if (sharesNoKey(table)) parts.push('no key is shared');
  else if (unchecked > 0) parts.push(`${plural(unchecked, 'column')} not compared`);
  if (table.status === 'TIMEOUT') parts.unshift('ran out of time');
  if (table.status === 'ERROR') parts.unshift('no verdict');
  if (parts.length === 0) {
    const extent = `${plural(rows?.new ?? 0, 'row')} and ${plural(columns.length, 'column')}`;
    parts.push(table.status === 'PASS' ? `${extent} agree` : 'the sides differ');
  }
  const labels = [...scopeLabels(table), ...(waivers.some(({ state }) => state === 'applied') ? ['waived'] : [])];
  return `${parts.join(', ')}${labels.length > 0 ? ` (${labels.join(', ')})` : ''}`;
}

export function differingRows({ verdict, differing_rows, estimated }: ColumnResult): string {
  return verdict === 'missing' || verdict === 'not_compared' ? '' : formatEstimate(differing_rows, estimated);
}
