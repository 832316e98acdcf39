// What a caller of the library sees. `options.ts` checks the same at run time.
import type { EnvironmentConfig, SharedSettings, TableConfig } from '../config/schema.ts';
import type { TableResult } from '../model/result.ts';

/** Takes values written `as const` too. */
type Frozen<T> = { readonly [Name in keyof T]: Frozen<T[Name]> };

/** One side, as in driftscope.yml. Paths are relative to the working folder. */
export type Connection = Frozen<EnvironmentConfig['old']>;

/** A table's settings, as in driftscope.yml. */
export type TableSettings = Frozen<Omit<TableConfig, 'environments'>>;

export type DriftscopeEvent =
  | { readonly type: 'started'; readonly table: string }
  /** `step` is in words, such as "counting keys". `fraction` goes from 0 to 1. */
  | { readonly type: 'progress'; readonly table: string; readonly step: string; readonly fraction: number }
  /** Sent when a statement starts, and again with the same `number` when it ends. */
  | {
      readonly type: 'query';
      readonly table: string;
      readonly number: number;
      readonly side: 'old' | 'new';
      readonly sql: string;
      readonly state: 'running' | 'done' | 'failed' | 'cancelled';
    }
  | { readonly type: 'finished'; readonly table: string; readonly result: TableResult }
  /** The `rows` file has this many lines so far. */
  | { readonly type: 'writing'; readonly table: string; readonly lines: number }
  | { readonly type: 'written'; readonly path: string; readonly lines: number }
  /** Something that the command would say on standard error, and that changes no verdict. */
  | { readonly type: 'notice'; readonly message: string };

export type CallOptions = {
  /** The path of a driftscope.yml. */
  readonly config?: string;
  /** The config's environment, when it has several and no default. */
  readonly env?: string;
  /** Only rows whose `date_col` is at or after this date or timestamp. */
  readonly since?: string;
  /** Only rows whose `date_col` is before this. `common` stops at the latest date that both sides have reached. */
  readonly until?: string;
  /** The most memory for the embedded DuckDB: bytes, or a size such as `4GB`. */
  readonly memory_limit?: number | string;
  /** Aborting cancels the queries. The call then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** If it throws, the call is cancelled and rejects with that error. */
  readonly onEvent?: (event: DriftscopeEvent) => void;
};

type Sides =
  | {
      /** A file, a folder or a DuckDB database, or a connection. */
      readonly old: string | Connection;
      readonly new: string | Connection;
      /** Which table, where the sides hold several. */
      readonly table?: string;
    }
  /** A configured table. */
  | { readonly old?: undefined; readonly new?: undefined; readonly table: string };

export type CompareOptions = Sides &
  TableSettings &
  CallOptions & {
    /** The columns that identify a row: short for `composite_key`. */
    readonly key?: readonly string[];
    /** Writes every difference to this `.csv` or `.parquet` file. */
    readonly rows?: string;
  };

/** Its settings apply to every table, and win over the config's. */
export type RunOptions = Frozen<SharedSettings> &
  CallOptions & {
    /** Only these tables. */
    readonly tables?: readonly string[];
    /** Only these tiers. */
    readonly tiers?: readonly number[];
    /** Only the dbt models that changed since this manifest, and those downstream. */
    readonly changed_since?: string;
    /** Only the tables that did not pass last time. */
    readonly failed?: boolean;
    /** Finishes the last run that was killed or aborted. */
    readonly resume?: boolean;
    /** How many tables to compare at once. */
    readonly concurrency?: number;
  };
