export function formatOf(path: string): { kind: 'duckdb' | 'parquet' | 'csv' } {
  return { kind: /\.(duckdb|db)$/i.test(path) ? 'duckdb' : /\.csv$/i.test(path) ? 'csv' : 'parquet' };
}
