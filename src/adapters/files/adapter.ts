import type { Adapter } from '../adapter.ts';
import { type FilesConnection, settings } from './settings.ts';

export const files: Adapter<FilesConnection> = {
  type: 'files',
  settings,
  open: async (connection, memoryLimit) => new (await import('./files-driver.ts')).FilesDriver(connection, memoryLimit),
  externalPackages: ['@duckdb/node-bindings'],
  init: { label: 'Files', hint: 'Parquet, CSV or JSON Lines' },
};
