// Writes the rows of one subject to a file, while the screen stays in use.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Comparison } from '../../comparison/comparison.ts';
import { oneSubject, type SubjectRow } from '../../export/columns.ts';
import { refuseExisting } from '../../export/write-whole.ts';
import type { RowList, Subject } from '../../model/drill.ts';
import { formatCount, plural } from '../../model/format.ts';
import type { TableResult } from '../../model/result.ts';
import type { Actions } from '../keys.ts';
import { type Line, toned } from '../text/line.ts';
import type { Explorer } from './explorer.ts';

export type ExportSource = {
  readonly comparison: Comparison;
  readonly result: TableResult;
  readonly subject: Subject;
  readonly listed: RowList;
  /** The list's filter, if it has one. */
  readonly keeps?: (row: SubjectRow) => boolean;
};

const pathOf = (typed: string) => resolve(typed.trim().replace(/^~(?=\/)/, homedir()));

export class RowsExport {
  readonly #explorer: Explorer;
  readonly #life: AbortSignal;
  #running: { readonly stop: AbortController; rows: number } | undefined;

  /** An export is cancelled when `life` aborts. */
  constructor(explorer: Explorer, life: AbortSignal) {
    this.#explorer = explorer;
    this.#life = life;
  }

  /** While an export runs, Esc cancels it and no second one can start. */
  actions(): Actions {
    const running = this.#running;
    return running ? { export: false, back: { label: 'cancel export', run: () => running.stop.abort() } } : {};
  }

  lines(): Line[] {
    return this.#running ? [[toned('warn', `Exporting: ${plural(this.#running.rows, 'row')} so far...`)]] : [];
  }

  ask(source: ExportSource): void {
    const { result, subject } = source;
    const name = `${result.name}-${'column' in subject ? subject.column : subject.keys}`;
    const suggestion = `${name.replace(/[^\p{L}\p{N}_-]+/gu, '_')}.csv`;
    this.#explorer.ask({
      questions: [{ label: 'Export to', suggestion, check: (typed) => refuseExisting(pathOf(typed)) }],
      verb: 'write CSV or .parquet',
      onDone: ([typed = '']) => this.#explorer.track(this.#write(pathOf(typed), source)),
    });
  }

  async #write(path: string, { comparison, result, subject, listed, keeps }: ExportSource): Promise<void> {
    const explorer = this.#explorer;
    const running = { stop: new AbortController(), rows: 0 };
    const signal = AbortSignal.any([this.#life, running.stop.signal]);
    const { columns, cells } = oneSubject(result.key?.columns ?? [], subject);
    const { mask } = comparison.spec;
    const onProgress = (rows: number) => {
      running.rows = rows;
      explorer.changed();
    };
    const file = { path, columns, overwrite: false, memoryLimit: explorer.session?.project.memoryLimit, signal };
    this.#running = running;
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
    } finally {
      this.#running = undefined;
    }
  }
}
