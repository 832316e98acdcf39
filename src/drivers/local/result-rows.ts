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
  const lengthOf = (index: number) =>
    validity && !((validity[index >> 3] ?? 0) & (1 << (index & 7))) ? -1 : data.readUInt32LE(index * STRING_BYTES);
  const addressOf = (index: number) => data.readUIntLE(index * STRING_BYTES + 8, 6);

  // Long texts mostly lie end to end, and one native call for a whole stretch is much cheaper than one for each.
  const stretchFrom = (first: number) => {
    const start = addressOf(first);
    let end = start;
    for (let index = first; index < rows.length; index++) {
      if (lengthOf(index) <= INLINE_BYTES) continue;
      if (addressOf(index) !== end) break;
      end += lengthOf(index);
    }
    const pointer = data.byteOffset + first * STRING_BYTES + 8;
    return asBuffer(duck.get_data_from_pointer(data.buffer as ArrayBuffer, pointer, end - start));
  };

  let stretch: Buffer = Buffer.alloc(0);
  let used = 0;
  for (const [index, row] of rows.entries()) {
    const length = lengthOf(index);
    if (length <= INLINE_BYTES) {
      const at = index * STRING_BYTES + 4;
      row.push(length < 0 ? null : data.toString('utf8', at, at + length));
      continue;
    }
    if (used === stretch.length) [stretch, used] = [stretchFrom(index), 0];
    row.push(stretch.toString('utf8', used, used + length));
    used += length;
  }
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
