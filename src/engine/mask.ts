import type { ColumnResult, KeyResult, Segment, Statistics, TableResult } from '../model/result.ts';

export const MASK = '•••';

/** Literals may be row values, and the hash of a small key is easily undone. */
export function maskedSql(sql: string): string {
  return sql.replace(/'[^'\\]*(?:(?:\\.|'')[^'\\]*)*'|\b\d{13,}\b/gs, MASK);
}

/** Engines quote the value that they stumbled over. */
export function maskedMessage(message: string): string {
  return message.replace(/(?<!\w)'.*'|".*"/g, MASK);
}

export function maskedSegment({ column, share, size, sampled, from, before }: Segment): Segment {
  const where = from || before ? 'one range' : 'one value';
  return { column, value: MASK, share, size, sampled, text: `concentrated in ${where} of ${column}` };
}

function maskedStatistics(statistics: Statistics | null): Statistics | null {
  if (!statistics) return null;
  const { sum, trimmed_sum, nulls, non_finite, distinct } = statistics;
  return { sum, trimmed_sum, nulls, non_finite, distinct };
}

function maskedColumn(column: ColumnResult): ColumnResult {
  return {
    ...column,
    explanation: column.verdict === 'not_compared' ? maskedMessage(column.explanation) : column.explanation,
    old: maskedStatistics(column.old),
    new: maskedStatistics(column.new),
    trim_bounds: undefined,
    examples: [],
    segments: column.segments.map(maskedSegment),
  };
}

export function maskedKey(key: KeyResult): KeyResult {
  const findings = Object.entries(key.findings).map(([name, { segments }]) => [
    name,
    { examples: [], segments: segments.map(maskedSegment) },
  ]);
  return { ...key, findings: Object.fromEntries(findings) };
}

/** Leaves counts, totals and verdicts. Medians, extremes and bounds are values of single rows, so they go too. */
export function maskedResult(result: TableResult): TableResult {
  return {
    ...result,
    masked: true,
    key: result.key && maskedKey(result.key),
    columns: result.columns.map(maskedColumn),
  };
}
