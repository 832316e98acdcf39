// What is true of a table as a whole and is not a count.
import { formatShare } from '../../model/format.ts';
import type { TableResult, WaiverResult } from '../../model/result.ts';
import { code, prose, type Sentence, strong } from './sentence.ts';
import { changeText } from './trends.ts';

const WAIVER_STATES: Record<WaiverResult['state'], string> = {
  applied: 'Waiver applied',
  unused: 'Waiver not needed',
  exceeded: 'Waiver exceeded',
  expired: 'Waiver expired',
};

export function waiverRemark({ column, reason, ceiling, max_gap, expires, state }: WaiverResult): Sentence {
  const subject = column === undefined ? 'key counts' : code(column);
  const terms = `ceiling ${ceiling}${max_gap === undefined ? '' : `, max_gap ${max_gap}`}, until ${expires}`;
  return [strong(WAIVER_STATES[state]), ' for ', subject, `: ${reason} (${terms})`];
}

/** What was left out or loosened, which a reader must know before trusting the figures. */
export function caveats({ sample = 1, filters, masked, waivers = [] }: TableResult): Sentence[] {
  const remarks: Sentence[] = [];
  if (sample < 1) {
    remarks.push([
      strong('Sampled'),
      `: only ${formatShare(sample)} of the keys were compared; all figures are of those.`,
    ]);
  }
  if (filters.length > 0) remarks.push([strong('Filtered'), `: ${filters.join(' and ')}`]);
  if (masked) remarks.push([strong('Masked'), ': row values and keys are left out.']);
  return [...remarks, ...waivers.map(waiverRemark)];
}

export function upstreamRemark({ root, name }: TableResult): Sentence | undefined {
  return root === undefined || root === name ? undefined : ['The first diverging table upstream is ', code(root)];
}

/** How it moved, where its differences start, and its notes. */
export function tableRemarks(table: TableResult): Sentence[] {
  const upstream = upstreamRemark(table);
  return [
    ...(table.change ? [[`Since the last run: ${changeText(table.change)}`]] : []),
    ...(upstream ? [upstream] : []),
    ...table.notes.map(prose),
  ];
}
