// The file of all differences that `compare` writes when asked.
import type { Comparison } from '../comparison/comparison.ts';
import { allDifferences } from '../export/columns.ts';
import { writeRows } from '../export/write-rows.ts';
import type { ExportRequest } from '../model/drill.ts';
import { Problem } from '../model/errors.ts';
import { clip } from '../model/format.ts';
import type { TableResult } from '../model/result.ts';
import type { Project } from '../project/project.ts';

const LONGEST_LIST = 500;

export type RowsEvent =
  /** The differences of `table` are being written. `lines` counts the whole file so far. */
  | { readonly type: 'writing'; readonly table: string; readonly lines: number }
  | { readonly type: 'written'; readonly path: string; readonly lines: number }
  | { readonly type: 'notice'; readonly message: string };

type Options = { readonly path: string; readonly signal: AbortSignal; readonly onEvent: (event: RowsEvent) => void };

/** The export has as long again as the comparison had. */
async function exportInTime(comparison: Comparison, request: ExportRequest, signal: AbortSignal): Promise<void> {
  const { name, timeoutSeconds: seconds } = comparison.spec;
  const late = new AbortController();
  const problem = new Problem('limit', `The differences of ${name} were not fetched within ${seconds} s.`);
  const timer = seconds && setTimeout(() => late.abort(problem), seconds * 1000);
  await comparison
    .exportDifferences(request, AbortSignal.any([signal, late.signal]))
    .finally(() => clearTimeout(timer));
}

function columnsWithoutLines(results: readonly TableResult[]): string[] {
  return results.flatMap((table) =>
    table.columns
      .filter(({ verdict }) => verdict === 'missing' || verdict === 'not_compared')
      .map(({ name }) => (results.length > 1 ? `${table.name}.${name}` : name)),
  );
}

/** `results` have all finished. `differing` holds the comparisons of those that differ, by name. */
export async function writeRowsFile(
  { memoryLimit }: Project,
  results: readonly TableResult[],
  differing: ReadonlyMap<string, Comparison>,
  { path, signal, onEvent }: Options,
): Promise<void> {
  const { columns, cells } = allDifferences(results.map(({ name, key }) => ({ name, key: key?.columns ?? [] })));
  const progress = { table: '', lines: 0 };
  const advance = (change: Partial<typeof progress>) =>
    onEvent({ type: 'writing', ...Object.assign(progress, change) });
  const file = {
    path,
    columns,
    overwrite: true,
    memoryLimit,
    signal,
    onProgress: (lines: number) => advance({ lines }),
  };
  const lines = await writeRows(file, async (write) => {
    for (const { name } of results) {
      const comparison = differing.get(name);
      if (!comparison) continue;
      advance({ table: name });
      await exportInTime(comparison, { write: (page) => write(page.map((line) => cells(name, line))) }, signal);
    }
  });
  onEvent({ type: 'written', path, lines });
  const absent = clip(columnsWithoutLines(results).join(', '), LONGEST_LIST);
  if (absent) onEvent({ type: 'notice', message: `It has no lines for columns that were not compared: ${absent}.` });
}
