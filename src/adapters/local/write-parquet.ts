import { appendFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { DuckdbSession } from './session.ts';
import { fileList, identifier, privateName, string } from './sql.ts';

const TYPES = { text: 'VARCHAR', count: 'BIGINT' };
/** DuckDB sizes its buffers by the longest line that it must expect. */
const LEAST_LINE_BYTES = 1 << 20;

type Options = {
  readonly columns: readonly { readonly name: string; readonly type: keyof typeof TYPES }[];
  readonly memoryLimit?: number;
  readonly signal: AbortSignal;
};
type WritePage = (records: readonly (readonly (string | null | undefined)[])[]) => Promise<void>;

/** The pages wait on disk as JSON, which keeps any text as it is, until DuckDB converts them in one pass. */
export async function writeParquet(
  path: string,
  { columns, memoryLimit, signal }: Options,
  fill: (write: WritePage) => Promise<void>,
): Promise<void> {
  const session = new DuckdbSession({ memoryLimit });
  const staged = join(session.scratchPath, `${privateName()}.jsonl`);
  try {
    let lineBytes = LEAST_LINE_BYTES;
    await writeFile(staged, '');
    await fill((records) => {
      const lines = records.map((record) => `${JSON.stringify(record)}\n`);
      // UTF-8 takes up to three bytes for each unit of a string's length.
      lineBytes = lines.reduce((most, line) => Math.max(most, 3 * line.length), lineBytes);
      return appendFile(staged, lines.join(''));
    });
    const select = columns.map(({ name, type }, at) => `cells[${at + 1}]::${TYPES[type]} AS ${identifier(name)}`);
    const source = `read_json(${fileList([staged])}, format = 'newline_delimited', records = false,
      columns = {cells: 'VARCHAR[]'}, maximum_object_size = ${lineBytes}, hive_partitioning = false)`;
    await session.rows(
      `COPY (SELECT ${select.join(', ')} FROM ${source}) TO ${string(resolve(path))} (FORMAT parquet, USE_TMP_FILE false)`,
      signal,
    );
  } finally {
    await rm(staged, { force: true });
    await session.close();
  }
}
