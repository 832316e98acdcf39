import { setMaxListeners } from 'node:events';
import { DuckDBInstance } from '@duckdb/node-api';
import type { Row } from '../../engine/driver.ts';
import { messageOf, Problem } from '../../model/errors.ts';

let shared: Promise<DuckDBInstance> | undefined;

export class Session {
  async rows(sql: string, signal: AbortSignal): Promise<Row[]> {
    shared ??= DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      preserve_insertion_order: 'false',
    });
    const connection = await (await shared).connect();
    const interrupt = () => connection.interrupt();
    setMaxListeners(0, signal);
    signal.addEventListener('abort', interrupt);
    try {
      await connection.run("SET TimeZone = 'UTC'");
      signal.throwIfAborted();
      const rows = await (await connection.run(sql)).getRows();
      return rows.map((row) => row.map((cell) => (cell === null ? null : String(cell))));
    } catch (error) {
      signal.throwIfAborted();
      throw new Problem('query', messageOf(error));
    } finally {
      signal.removeEventListener('abort', interrupt);
      connection.closeSync();
    }
  }

  async columns(relation: string, signal: AbortSignal) {
    const rows = await this.rows(`DESCRIBE SELECT * FROM ${relation}`, signal);
    return rows.map(([name, type]) => ({ name: name ?? '', type: type ?? '' }));
  }

  async close(): Promise<void> {}
}
