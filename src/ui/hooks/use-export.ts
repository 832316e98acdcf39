import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { useEffect, useState } from 'react';
import type { Comparison } from '../../comparison/comparison.ts';
import { oneSubject, type SubjectRow } from '../../export/columns.ts';
import { refuseExisting } from '../../export/write-whole.ts';
import type { RowList, Subject } from '../../model/drill.ts';
import { formatCount, plural } from '../../model/format.ts';
import type { TableResult } from '../../model/result.ts';
import type { Actions } from '../keys.ts';
import type { Explorer } from '../store/explorer.ts';
import { withNextUpdates } from '../store/updates.ts';
import { useExplorer } from './use-explorer.ts';

type ExportSource = {
  readonly comparison: Comparison;
  readonly result: TableResult;
  readonly subject: Subject;
  readonly listed: RowList;
  /** The list's filter, if it has one. */
  readonly keeps?: (row: SubjectRow) => boolean;
};

type Export = ExportSource & { readonly path: string };

const pathOf = (typed: string) => resolve(typed.trim().replace(/^~(?=\/)/, homedir()));

async function write(explorer: Explorer, job: Export, signal: AbortSignal, onProgress: (rows: number) => void) {
  const { path, comparison, result, subject, listed, keeps } = job;
  const { columns, cells } = oneSubject(result.key?.columns ?? [], subject);
  const { mask } = comparison.spec;
  const file = { path, columns, overwrite: false, memoryLimit: explorer.session?.project.memoryLimit, signal };
  try {
    const { writeRows } = await import('../../export/write-rows.ts');
    const rows = await writeRows({ ...file, onProgress }, (writeCells) => {
      const write = (page: readonly SubjectRow[]) => writeCells((keeps ? page.filter(keeps) : page).map(cells));
      // Under `mask` the engine hands out no rows but the masked ones on screen.
      return mask ? write(listed.rows) : comparison.exportDifferences({ subject, write }, signal);
    });
    const part = (keeps || mask) && rows < listed.total ? ` of ${formatCount(listed.total)}` : '';
    explorer.say(`Wrote ${plural(rows, 'row')}${part} to ${path}`);
  } catch (error) {
    if (!signal.aborted) throw error;
    explorer.say('The export was cancelled. No file was written.', 'warn');
  }
}

/** Writes the rows of one subject to a file, while the screen stays in use. `written` counts them meanwhile. */
export function useExport(source: ExportSource | undefined): { readonly written?: number; readonly actions: Actions } {
  const explorer = useExplorer();
  const [job, setJob] = useState<Export>();
  const [written, setWritten] = useState(0);

  useEffect(() => {
    if (!job) return;
    const onProgress = (rows: number) => withNextUpdates(() => setWritten(rows));
    const forget = () => setJob((current) => (current === job ? undefined : current));
    return explorer.work.start((signal) => write(explorer, job, signal, onProgress).finally(forget));
  }, [explorer, job]);

  if (job) return { written, actions: { back: { label: 'cancel export', run: () => setJob(undefined) } } };
  if (!source) return { actions: {} };
  const { result, subject } = source;
  const name = `${result.name}-${'column' in subject ? subject.column : subject.keys}`;
  const suggestion = `${name.replace(/[^\p{L}\p{N}_-]+/gu, '_')}.csv`;
  const ask = () =>
    explorer.ask({
      questions: [{ label: 'Export to', suggestion, check: (typed) => refuseExisting(pathOf(typed)) }],
      verb: 'write CSV or .parquet',
      onDone([typed = '']) {
        setWritten(0);
        setJob({ ...source, path: pathOf(typed) });
      },
    });
  return { actions: { export: ask } };
}
