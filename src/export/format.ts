import { extname } from 'node:path';

export function rowsFormatOf(path: string): 'csv' | 'parquet' | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return extension === 'csv' || extension === 'parquet' ? extension : undefined;
}
