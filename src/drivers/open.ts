import type { Driver } from '../engine/driver.ts';
import type { Connection } from '../model/connection.ts';

/** Loads only the client that this connection needs. Nothing is contacted until the driver is first used. */
export async function openDriver(connection: Connection): Promise<Driver> {
  switch (connection.type) {
    case 'files':
      return new (await import('./local/files-driver.ts')).FilesDriver(connection);
    case 'duckdb':
      return new (await import('./local/database-driver.ts')).DatabaseDriver(connection);
    case 'athena':
      return (await import('./athena/athena-driver.ts')).createAthenaDriver(connection);
    case 'databricks':
      return (await import('./databricks/databricks-driver.ts')).createDatabricksDriver(connection);
  }
}
