import type { Driver } from '../engine/driver.ts';
import type { Connection } from '../model/connection.ts';

/**
 * Loads only the client that this connection needs. Nothing is contacted until the driver is first used.
 * `memoryLimit` is the bytes that the embedded DuckDB may use.
 */
export async function openDriver(connection: Connection, memoryLimit?: number): Promise<Driver> {
  switch (connection.type) {
    case 'files':
      return new (await import('./files/files-driver.ts')).FilesDriver(connection, memoryLimit);
    case 'duckdb':
      return new (await import('./duckdb/database-driver.ts')).DatabaseDriver(connection, memoryLimit);
    case 'athena':
      return (await import('./athena/athena-driver.ts')).createAthenaDriver(connection);
    case 'databricks':
      return (await import('./databricks/databricks-driver.ts')).createDatabricksDriver(connection);
  }
}
