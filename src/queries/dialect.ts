export type EngineName = 'duckdb' | 'trino' | 'spark';

export interface Dialect {
  readonly name: EngineName;
  identifier(name: string): string;
  string(text: string): string;
  /** Casts a scalar to the engine's text type. */
  text(sql: string): string;
}
