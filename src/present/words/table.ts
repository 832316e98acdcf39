// From facts, masked or not, to the result that the explorer and every report show.
import type { TableFacts } from '../../model/facts.ts';
import type { TableResult } from '../../model/result.ts';
import { wordCause } from './causes.ts';
import { wordColumn } from './column.ts';
import { wordFailure } from './failure.ts';
import { wordFilter } from './filters.ts';
import { wordKey } from './keys.ts';
import { wordNotes } from './notes.ts';

export function wordTable(table: TableFacts): TableResult {
  const { name, status, rows, key, settings, sample, mask_version, cost, seconds } = table;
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
    settings,
    sample,
    ...(mask_version !== undefined && { masked: true, mask_version }),
    cost,
    seconds,
  };
}
