import { clip, formatCount, formatGap, formatShare, showPair, showValue } from '../../model/format.ts';
import type { Cause, ColumnResult, Segment, Statistics } from '../../model/result.ts';
import { type Block, type Cell, code, grid, type Line, list, paragraph, prose, strong } from '../document.ts';

const LONGEST_VALUE = 60;
const MOST_EXAMPLES = 5;
const FROM_A_SAMPLE = ', in a sample';

export const valueSpan = (value: string | null) => code(clip(showValue(value), LONGEST_VALUE));

export const gapText = (gap: number | undefined) => (gap === undefined ? '' : formatGap(gap));

export function causeLine({ kind, share, evidence, advice, sampled }: Cause): Line {
  const unstated = evidence.includes(formatShare(share)) ? '' : `, ${formatShare(share)}`;
  const extent = `${kind.replaceAll('_', ' ')}${unstated}${sampled ? FROM_A_SAMPLE : ''}`;
  return [strong('Why'), ` (${extent}): `, ...prose(evidence), ' ', ...prose(advice)];
}

export function segmentLine({ text, share, size, sampled }: Segment): Line {
  const extent = `${formatShare(share)} of the differences in ${formatShare(size)} of the rows`;
  return [strong('Where'), `: ${text} (${extent}${sampled ? FROM_A_SAMPLE : ''})`];
}

export function segmentChart(segments: readonly Segment[], subject: string): Block[] {
  if (segments.length === 0) return [];
  const rows = segments.map(({ column, value, share, size }) => ({
    label: `${column}: ${showValue(value)}`,
    values: [share, size],
  }));
  const series = [`share of ${subject}`, 'share of all rows'] as const;
  return [{ kind: 'chart', chart: { kind: 'bars', title: `Where ${subject} are`, series, rows } }];
}

function statistics(column: ColumnResult): Block[] {
  const { old: before, new: after } = column;
  if (!before || !after) return [];
  const values = (label: string, pick: (side: Statistics) => string | null | undefined, gap?: number): Cell[][] => {
    const [oldValue, newValue] = [pick(before), pick(after)];
    if (oldValue === undefined && newValue === undefined) return [];
    const shown = showPair({ old: oldValue ?? null, new: newValue ?? null }, LONGEST_VALUE);
    return [[label, code(shown.old), code(shown.new), gapText(gap)]];
  };
  const anyNonFinite = Boolean(before.non_finite || after.non_finite);
  const rows = [
    ...values('sum', (side) => side.sum, column.sum_gap),
    ...values('trimmed sum', (side) => side.trimmed_sum, column.trimmed_gap),
    ...values('median', (side) => side.median),
    ...values('min', (side) => side.min),
    ...values('max', (side) => side.max),
    ...values('distinct', (side) => side.distinct),
    ...values('nulls', (side) => formatCount(side.nulls)),
    ...(anyNonFinite ? values('non-finite', (side) => formatCount(side.non_finite ?? 0)) : []),
  ];
  return grid(['Statistic', 'Old', 'New', 'Gap'], rows, ['Old', 'New', 'Gap']);
}

function distributions({ old: before, new: after }: ColumnResult): Block[] {
  if (!before?.quantiles?.length || !after?.quantiles?.length) return [];
  const quantiles = { old: before.quantiles, new: after.quantiles };
  const approximate = [before, after].some(({ median }) => median?.startsWith('≈'));
  return [{ kind: 'chart', chart: { kind: 'distributions', quantiles, approximate } }];
}

function examples(column: ColumnResult, keyColumns: readonly string[]): Block[] {
  const rows = column.examples.slice(0, MOST_EXAMPLES).map((example) => {
    const shown = showPair(example, LONGEST_VALUE);
    const key = keyColumns.map((_, index) => (index < example.key.length ? valueSpan(example.key[index] ?? null) : ''));
    return [...key, code(shown.old), code(shown.new)];
  });
  return grid([...keyColumns, 'Old example', 'New example'], rows);
}

/** What holds for a column whatever its verdict. */
export function columnRemarks({ notes, largest_gap, sum_gap }: ColumnResult): Line[] {
  // Of the columns whose gaps have a size, only times have no sum.
  const unit = sum_gap === undefined ? ' seconds' : '';
  const gap = largest_gap ? [['The most that a row is off: ', code(largest_gap), `${unit}.`]] : [];
  return [...gap, ...notes.map(prose)];
}

export function columnDetail(column: ColumnResult, keyColumns: readonly string[]): Block[] {
  const bounds = column.verdict === 'tails' ? column.trim_bounds : undefined;
  return [
    paragraph(...prose(column.explanation)),
    ...list([
      ...column.causes.map(causeLine),
      ...column.segments.map(segmentLine),
      ...(bounds ? [['The trimmed sum keeps values from ', code(bounds.low), ' to ', code(bounds.high), '.']] : []),
      ...columnRemarks(column),
    ]),
    ...statistics(column),
    ...examples(column, keyColumns),
    ...distributions(column),
    ...segmentChart(column.segments, 'the differing rows'),
  ];
}
