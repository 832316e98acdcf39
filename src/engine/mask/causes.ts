// Causes and segments, worded anew from their kind, share and columns. Their own sentences quote values.
import { formatShare, MASK } from '../../model/format.ts';
import type { Cause, Segment } from '../../model/result.ts';
import { cornersCausing } from '../../queries/corners/catalogue.ts';
import { columnEvidence, PATTERNS } from '../explain/causes/column-causes.ts';
import { FAN_OUT_ADVICE, loadBehind, neverClosed, onSameRows } from '../explain/causes/table-wording.ts';
import type { Decided } from './decided.ts';

type Wording = Pick<Cause, 'evidence' | 'advice'>;

function columnWording({ kind, share, advice }: Cause): Wording | undefined {
  // One kind can be a pattern of numbers, of times and of text. Its advice tells which, and picks among fixed sentences.
  const patterns = PATTERNS.filter((each) => each.kind === kind);
  const pattern = patterns.find((each) => advice.startsWith(each.advice)) ?? patterns[0];
  if (!pattern) return undefined;
  const corner = cornersCausing(kind).find((each) => advice.endsWith(each.advice));
  return {
    evidence: columnEvidence(share, pattern.summary),
    advice: corner ? `${pattern.advice} ${corner.advice}` : pattern.advice,
  };
}

function tableWording({ kind, share, side, columns }: Cause): Wording | undefined {
  if (kind === 'same_rows') return columns && onSameRows(columns);
  if (!side) return undefined;
  if (kind === 'snapshot_hard_deletes') return neverClosed(share, side, columns?.[0]);
  if (kind === 'after_last_load') return loadBehind(share, side, columns?.[0] ?? 'date');
  if (kind === 'join_fan_out') return { evidence: `Keys repeat more on the ${side} side.`, advice: FAN_OUT_ADVICE };
  return undefined;
}

export function maskedCause(cause: Cause): Decided<Cause> {
  const { kind, share, side, columns, sampled } = cause;
  const { evidence, advice } = columnWording(cause) ??
    tableWording(cause) ?? {
      evidence: `This accounts for ${formatShare(share)} of the differences.`,
      advice: 'Run without --mask for the details.',
    };
  return { kind, share, evidence, advice, side, columns, sampled };
}

export function maskedSegment(segment: Segment, value = MASK): Decided<Segment> {
  const { column, share, size, sampled } = segment;
  const text = `concentrated in one ${(segment.from ?? segment.before) ? 'range' : 'value'} of ${column}`;
  return { column, value, from: undefined, before: undefined, share, size, text, sampled };
}
