import { CellProblem, isProblem, messageOf } from '../model/errors.ts';
import type { ColumnResult, KeyResult, Segment, Statistics, TableResult } from '../model/result.ts';

export const MASK = '•••';

/** Literals may be row values, and the hash of a small key is easily undone. */
export function maskedSql(sql: string): string {
  return sql.replace(/'[^'\\]*(?:(?:\\.|'')[^'\\]*)*'|\b\d{13,}\b/gs, MASK);
}

/** Engines name the value that they stumbled over: text in quotes, numbers bare. */
export function maskedMessage(message: string): string {
  return message.replace(/(?<!\w)'.*'|".*"|(?<![\w.])\d[\d.]*(?:e[-+]?\d+)?/gs, MASK);
}

export function maskedError(error: unknown): string {
  if (isProblem(error, 'query')) return maskedMessage(error.message);
  return error instanceof CellProblem ? error.wording(MASK) : messageOf(error);
}

export function maskedSegment({ column, share, size, sampled, from, before }: Segment): Segment {
  const where = from || before ? 'one range' : 'one value';
  return { column, value: MASK, share, size, sampled, text: `concentrated in ${where} of ${column}` };
}

function maskedStatistics(statistics: Statistics | null, rows = Infinity): Statistics | null {
  if (!statistics) return null;
  const { sum, trimmed_sum, nulls, non_finite, distinct } = statistics;
  // The sum of one value is that value, and so is the trimmed sum of three.
  const hasCrowd = rows - (nulls ?? 0) - (non_finite ?? 0) > 3;
  return { ...(hasCrowd && { sum, trimmed_sum }), nulls, non_finite, distinct };
}

function maskedColumn(column: ColumnResult, rows: TableResult['rows']): ColumnResult {
  return {
    ...column,
    explanation: column.explanation.replace(/(?<=could not read it: ).*/s, maskedMessage),
    old: maskedStatistics(column.old, rows?.old),
    new: maskedStatistics(column.new, rows?.new),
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
    columns: result.columns.map((column) => maskedColumn(column, result.rows)),
  };
}
