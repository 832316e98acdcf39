import duck from '@duckdb/node-bindings';
import type { Row } from '../../engine/driver.ts';

type Cells = (string | null)[];

// DuckDB's duckdb_string_t: a 4-byte length, then the text itself if it fits, or else a pointer at byte 8.
const STRING_BYTES = 16;
const INLINE_BYTES = 12;

const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Read from the vector's memory: the client's own reader is slower, and drops a U+FEFF that starts a value. */
function appendTexts(vector: duck.Vector, rows: readonly Cells[]): void {
  const data = asBuffer(duck.vector_get_data(vector, rows.length * STRING_BYTES));
  const validity: Uint8Array | null = duck.vector_get_validity(vector, Math.ceil(rows.length / 64) * 8);
  rows.forEach((row, index) => {
    if (validity && !((validity[index >> 3] ?? 0) & (1 << (index & 7)))) {
      row.push(null);
      return;
    }
    const at = index * STRING_BYTES;
    const length = data.readUInt32LE(at);
    row.push(
      length <= INLINE_BYTES
        ? data.toString('utf8', at + 4, at + 4 + length)
        : asBuffer(duck.get_data_from_pointer(data.buffer as ArrayBuffer, data.byteOffset + at + 8, length)).toString(),
    );
  });
}

/** For a column that was not cast to text. The full client is slow to load, so only this pays for it. */
async function appendOthers(chunk: duck.DataChunk, column: number, rows: readonly Cells[]): Promise<void> {
  const client = await import('@duckdb/node-api');
  const values = new (client.default ?? client).DuckDBDataChunk(chunk).getColumnValues(column);
  for (const [index, value] of values.entries()) rows[index]?.push(value === null ? null : String(value));
}

export async function resultRows(result: duck.Result): Promise<Row[]> {
  if (duck.result_return_type(result) !== duck.ResultType.QUERY_RESULT) return [];
  const types = Array.from({ length: duck.column_count(result) }, (_, column) => duck.column_type(result, column));
  const all: Row[] = [];
  for (let index = 0, chunks = duck.result_chunk_count(result); index < chunks; index++) {
    // Lets key presses through during a long answer.
    if (index % 4 === 3) await new Promise(setImmediate);
    const chunk = duck.result_get_chunk(result, index);
    const rows = Array.from({ length: duck.data_chunk_get_size(chunk) }, (): Cells => []);
    for (const [column, type] of types.entries()) {
      if (type === duck.Type.VARCHAR) appendTexts(duck.data_chunk_get_vector(chunk, column), rows);
      else await appendOthers(chunk, column, rows);
    }
    all.push(...rows);
  }
  return all;
}
