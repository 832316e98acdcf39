import type { CauseFacts, ColumnPatterns, Matched, TablePatterns } from '../../model/causes.ts';
import type { ColumnCauseFacts } from '../../model/facts.ts';
import { formatShare } from '../../model/format.ts';
import type { Cause } from '../../model/result.ts';
import { COLUMN_CAUSES } from './column-causes.ts';
import { wordSegment } from './segments.ts';
import { TABLE_CAUSES, type Wording } from './table-causes.ts';

type Of<Patterns> = CauseFacts & Matched<Patterns>;

const ofColumn = (cause: CauseFacts): cause is Of<ColumnPatterns> => Object.hasOwn(COLUMN_CAUSES, cause.pattern);
const ofTable = (cause: CauseFacts): cause is Of<TablePatterns> => Object.hasOwn(TABLE_CAUSES, cause.pattern);

export function isPattern(name: string): name is keyof ColumnPatterns | keyof TablePatterns {
  return Object.hasOwn(COLUMN_CAUSES, name) || Object.hasOwn(TABLE_CAUSES, name);
}

function columnWording<Name extends keyof ColumnPatterns>(
  match: Matched<ColumnPatterns, Name>,
  cause: CauseFacts,
): Wording {
  const { brief, summary, detail, advice } = COLUMN_CAUSES[match.pattern];
  const other = cause.column === undefined ? '' : ` ${cause.column}`;
  return {
    brief: brief(match.parameters) + other,
    evidence: `${formatShare(cause.share)} of differing values ${(match.parameters && detail?.(match.parameters)) ?? summary}${other}.`,
    advice: cause.corner ? `${advice} ${cause.corner.advice}` : advice,
  };
}

function tableWording<Name extends keyof TablePatterns>(match: Matched<TablePatterns, Name>, cause: CauseFacts) {
  return TABLE_CAUSES[match.pattern](cause, match.parameters);
}

function wordingOf(cause: CauseFacts): Wording {
  if (ofColumn(cause)) return columnWording(cause, cause);
  return (
    (ofTable(cause) ? tableWording(cause, cause) : undefined) ?? {
      evidence: `This accounts for ${formatShare(cause.share)} of the differences.`,
      advice: 'Run without --mask for the details.',
    }
  );
}

export function wordCause(cause: ColumnCauseFacts): Cause {
  const { kind, share, side, column, columns, sampled, corner } = cause;
  const pattern = ofColumn(cause) && cause.pattern !== kind ? cause.pattern : undefined;
  const segments = cause.segments?.map(wordSegment);
  return { kind, share, ...wordingOf(cause), pattern, corner: corner?.id, column, segments, side, columns, sampled };
}
