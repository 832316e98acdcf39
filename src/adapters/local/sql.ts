import { duckdb } from '../../queries/dialects/duckdb/dialect.ts';

export const { identifier, string } = duckdb;

let names = 0;

/** A name that nothing else in the shared instance has, nor has as a prefix. */
export function privateName(): string {
  return `driftscope_${++names}_`;
}

/** DuckDB takes every path for a glob. */
export function fileList(paths: readonly string[]): string {
  const literals = paths.map((path) => string(path.replace(/[*?[]/g, '[$&]')));
  return literals.length === 1 ? literals.join() : `[${literals.join(', ')}]`;
}

/** A pattern, for JavaScript and for DuckDB, that matches just this text. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
