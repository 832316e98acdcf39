import type { ColumnFacts, ColumnNote } from '../../model/facts.ts';
import { writeFigure } from '../../model/figure.ts';
import type { ColumnResult, Statistics } from '../../model/result.ts';
import { both } from '../../model/sides.ts';
import { once } from '../once.ts';
import { wordCause } from './causes.ts';
import { FIGURES, shortened } from './figures.ts';
import { wordSegment } from './segments.ts';
import { wordVerdict } from './verdict.ts';

function wordStatistics({ approximate, ...figures }: Statistics): Statistics {
  const rough = FIGURES.filter((name) => approximate?.includes(name) && figures[name]);
  if (rough.length === 0) return figures;
  const shown = Object.fromEntries(rough.map((name) => [name, writeFigure(figures[name] ?? '', true)]));
  return { ...figures, ...shown, approximate: rough };
}

function wordColumnNote(note: ColumnNote, { types }: ColumnFacts): string {
  if (note === 'type_changed') return `Type changed from ${types.old} to ${types.new}.`;
  const readAs = `Read as ${types.old} on the old side and ${types.new} on the new`;
  return note === 'compared_as_text' ? `${readAs}, so compared as text.` : `${readAs}.`;
}

export const wordColumn = once((column: ColumnFacts): ColumnResult => {
  const { name, verdict, types, differing_rows, estimated, sum_gap, trimmed_gap, trim_bounds, largestGap, gap_within } =
    column;
  return {
    name,
    verdict,
    explanation: wordVerdict(column),
    types,
    notes: column.notes.map((note) => wordColumnNote(note, column)),
    differing_rows,
    estimated,
    ...both((side) => column[side] && wordStatistics(column[side])),
    examples: column.examples.map(({ key, ...values }) => ({ key, ...shortened(values) })),
    causes: column.causes.map(wordCause),
    unexplained: column.unexplained,
    segments: column.segments.map(wordSegment),
    sum_gap,
    trimmed_gap,
    trim_bounds,
    ...(largestGap && gapFields(largestGap)),
    gap_within,
  };
});

export function gapFields({ size, sampled }: NonNullable<ColumnFacts['largestGap']>) {
  // Two doubles can be further apart than a double can say, and JSON has no infinity.
  const largest_gap_size = Math.min(Number(size), Number.MAX_VALUE);
  return { largest_gap: writeFigure(size, sampled), largest_gap_size, largest_gap_sampled: sampled };
}
