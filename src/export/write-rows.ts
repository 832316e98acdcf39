// Writes rows to CSV or Parquet a page at a time, so that their number does not matter.
import { appendFile } from 'node:fs/promises';
import { BYTE_ORDER_MARK, type Cell, csvLines } from '../reports/csv.ts';
import type { FileColumn } from './columns.ts';
import { rowsFormatOf } from './format.ts';
import { writeWhole } from './write-whole.ts';

type WritePage = (records: readonly (readonly Cell[])[]) => Promise<void>;

export type RowsFile = {
  /** Parquet if it ends in `.parquet`, otherwise CSV. */
  readonly path: string;
  readonly columns: readonly FileColumn[];
  readonly overwrite: boolean;
  /** The bytes that the embedded DuckDB may use. */
  readonly memoryLimit?: number;
  readonly signal: AbortSignal;
  /** Told how many rows there are so far. */
  readonly onProgress: (rows: number) => void;
};

async function writeCsv(path: string, { columns }: RowsFile, fill: (write: WritePage) => Promise<void>): Promise<void> {
  await appendFile(path, BYTE_ORDER_MARK + csvLines([columns.map(({ name }) => name)]));
  await fill((records) => appendFile(path, csvLines(records)));
}

/** Returns how many rows `fill` wrote. After a failure or an abort, the path is as it was. */
export async function writeRows(file: RowsFile, fill: (write: WritePage) => Promise<void>): Promise<number> {
  const { path, signal } = file;
  const writeFormat =
    rowsFormatOf(path) === 'parquet' ? (await import('../adapters/local/write-parquet.ts')).writeParquet : writeCsv;
  let rows = 0;
  await writeWhole(path, file.overwrite, async (temporary) => {
    await writeFormat(temporary, file, (write) =>
      fill(async (records) => {
        signal.throwIfAborted();
        await write(records);
        rows += records.length;
        file.onProgress(rows);
      }),
    );
    signal.throwIfAborted();
  });
  return rows;
}
