// A table's result in one line.
import { formatCount, formatShare, plural, pointText } from '../../model/format.ts';
import type { TrendPoint } from '../../model/gate.ts';
import type { KeyFinding, TableResult } from '../../model/result.ts';
import { atFault, hasNoRows, keysDiffer, sharesNoKey } from '../../model/verdicts.ts';
import { duplicateCounts, KEY_FINDINGS, keyCount } from './key-findings.ts';

const NO_ROWS = 'no rows on either side';

/** `1 column differs`, `2 columns differ` */
export function counted(count: number, noun: string, verb: string): string {
  return `${plural(count, noun)} ${verb}${count === 1 ? 's' : ''}`;
}

export const isSampled = ({ sample = 1 }: TableResult) => sample < 1;

/** The ways in which a result covers or shows less than the whole table. */
export function scopeLabels(table: TableResult): string[] {
  const labels = isSampled(table) ? [`sampled ${formatShare(table.sample ?? 1)}`] : [];
  if (table.filters.length > 0) labels.push('filtered');
  if (table.masked) labels.push('masked');
  return labels;
}

/** `finding` is absent where only the rows were counted. */
export type KeyDifference = { readonly text: string; readonly rows: number; readonly finding?: KeyFinding };

export function keyDifferences({ rows, key }: TableResult): KeyDifference[] {
  if (key && keysDiffer(key)) {
    const oneSided = (['only_old', 'only_new'] as const)
      .filter((finding) => key[finding] > 0)
      .map((finding) => ({
        text: `${keyCount(key, finding)} key${key[finding] === 1 ? '' : 's'} ${KEY_FINDINGS[finding].title}`,
        rows: key[finding],
        finding,
      }));
    const surplus = key.duplicates_new - key.duplicates_old;
    const repeated: KeyDifference = {
      text: `duplicated keys (${duplicateCounts(key)})`,
      rows: Math.abs(surplus),
      finding: surplus < 0 ? 'duplicates_old' : 'duplicates_new',
    };
    return key.uneven ? [...oneSided, repeated] : oneSided;
  }
  if (!rows || rows.old === rows.new) return [];
  return [{ text: `${formatCount(rows.old)} → ${plural(rows.new, 'row')}`, rows: Math.abs(rows.new - rows.old) }];
}

/** A table's `differences`, with what kept it from a verdict, what went unchecked, and its scope. */
export function inOneLine(
  table: TableResult,
  differences: readonly string[],
  separator: string,
  { error = 'no verdict', withRows = true }: { readonly error?: string; readonly withRows?: boolean } = {},
): string {
  const { columns, rows, waivers = [] } = table;
  const unchecked = columns.filter(({ verdict }) => verdict === 'not_compared').length;
  const parts = [...differences];
  if (hasNoRows(table)) parts.unshift(NO_ROWS);
  else if (sharesNoKey(table)) parts.push('no key is shared');
  else if (unchecked > 0) parts.push(`${plural(unchecked, 'column')} not compared`);
  if (table.status === 'TIMEOUT') parts.unshift('ran out of time');
  if (table.status === 'ERROR') parts.unshift(error);
  if (parts.length === 0) {
    const agreement = withRows
      ? `${plural(rows?.new ?? 0, 'row')} and ${plural(columns.length, 'column')} agree`
      : counted(columns.length, 'column', 'agree');
    parts.push(table.status === 'PASS' ? agreement : 'the sides differ');
  }
  const labels = [...scopeLabels(table), ...(waivers.some(({ state }) => state === 'applied') ? ['waived'] : [])];
  return `${parts.join(separator)}${labels.length > 0 ? ` (${labels.join(', ')})` : ''}`;
}

function columnFindings({ columns }: TableResult): string[] {
  const faulty = columns.filter(atFault).length;
  if (faulty === 0) return [];
  if (faulty === columns.length) return [counted(faulty, 'column', 'differ')];
  return [`${formatCount(faulty)} of ${plural(columns.length, 'column')} differ${faulty === 1 ? 's' : ''}`];
}

/** What was found, in a few words: `2 keys only in new, 1 of 12 columns differs (sampled 10%)`. */
export function findings(table: TableResult): string {
  return inOneLine(table, [...keyDifferences(table).map(({ text }) => text), ...columnFindings(table)], ', ');
}

/** The same for a saved run, from the little that its journal holds. */
export function pointFindings(point: TrendPoint): string {
  if (point.empty) return NO_ROWS;
  if (!point.drift) return 'did not finish';
  return point.drift.share ? `${pointText(point)} of rows` : 'no difference';
}
