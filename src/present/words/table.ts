// From facts, masked or not, to the result that the explorer and every report show.
import type { KeyFacts, TableFacts } from '../../model/facts.ts';
import type { KeyResult, TableResult } from '../../model/result.ts';
import { wordCause } from './causes.ts';
import { wordColumn } from './column.ts';
import { wordFailure } from './failure.ts';
import { wordFilter } from './filters.ts';
import { wordNotes } from './notes.ts';
import { wordSegment } from './segments.ts';

export function wordKey(key: KeyFacts): KeyResult {
  const findings = Object.entries(key.findings).map(([name, { examples, segments }]) => [
    name,
    { examples, segments: segments.map(wordSegment) },
  ]);
  return { ...key, findings: Object.fromEntries(findings) };
}

export function wordTable(table: TableFacts): TableResult {
  const { name, status, rows, key, sample, mask_version, cost, seconds } = table;
  return {
    name,
    status,
    error: wordFailure(table),
    rows,
    key: key && wordKey(key),
    columns: table.columns.map(wordColumn),
    causes: table.causes.map(wordCause),
    notes: wordNotes(table),
    filters: table.filters.flatMap(wordFilter),
    sample,
    ...(mask_version !== undefined && { masked: true, mask_version }),
    cost,
    seconds,
  };
}
