import type { Connection } from '../adapters/registry.ts';
import type { TableConfig } from '../config/schema.ts';
import type { Driver } from '../engine/driver.ts';
import type { GateTable, Waiver } from '../model/gate.ts';
import type { Both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { DbtProject } from './dbt.ts';
import type { ConfigEdit, SettingEdit } from './edits.ts';

/** What the command line or a library call lays over the config. */
export type Overrides = Omit<
  TableSpec,
  | 'name'
  | 'names'
  | 'query'
  | 'queryAsWritten'
  | 'queryLines'
  | 'tried'
  | 'key'
  | 'trim'
  | 'columns'
  | 'columnDefaults'
  | 'where'
  | 'slices'
  | 'snapshot'
  | 'maxGaps'
> & {
  readonly key?: readonly string[];
  /** Spelled as in the config. Each replaces the table's own. */
  readonly settings?: TableConfig;
};

export type { ConfigEdit, Waiver };

/** Its `spec` is the config, dbt's key and the overrides, merged. */
export type ProjectTable = GateTable & { readonly configured: boolean; readonly snapshotRows?: 'all' | 'current' };

export type ListedTable = { readonly name: string; readonly present: Both<boolean> };

export type SavePreview = { readonly path: string; readonly before: string | undefined; readonly after: string };

/** A config (or two paths) with one environment chosen: where every front end starts. */
export interface Project {
  /** Where the config is, or where saving would create it. */
  readonly configPath: string;
  configHash(): string | undefined;
  readonly environments: readonly string[];
  readonly environment: string;
  /** May hold secrets: never show or store it. */
  readonly connections: Both<Connection>;
  /** Where a side's secret came from, if that helps to explain a failure to connect. */
  readonly signInNotes: Both<string | undefined>;
  /** Both sides connect in just the same way. */
  readonly isOnePlace: boolean;
  readonly drivers: Both<Driver>;
  /** How many tables to compare at once. */
  readonly concurrency: number;
  /** The bytes that the embedded DuckDB may use, if a limit was set. */
  readonly memoryLimit?: number;
  /** How many saved runs the environment keeps. */
  readonly keepRuns: number;
  /** The dbt manifest's path, if the config names one. */
  readonly manifestPath?: string;
  /** Only a trace needs that manifest, so a variable in its path need not be set for anything else. */
  oldManifestPath(): string | undefined;
  readonly dbt?: DbtProject;
  /** Set when two single files were given: the one table there is. */
  readonly onlyTable?: string;
  configuredTables(): ProjectTable[];
  /** Any table, configured or not, matched without regard to case. */
  table(name: string): ProjectTable;
  /** The configured tables and everything on either side, by name. */
  listTables(signal: AbortSignal): Promise<ListedTable[]>;
  /** How each side names a table that sets no name of its own. */
  namePatterns(): Partial<Both<string>>;
  /** This project as it would be with these edits saved. It shares the connections. */
  withEdits(edits: readonly SettingEdit[]): Project;
  /** Both read the file afresh, so an edit made meanwhile survives. After `save`, `table` reflects the edits. */
  previewSave(edits: readonly ConfigEdit[]): Promise<SavePreview>;
  save(edits: readonly ConfigEdit[]): Promise<void>;
  /** The same project in another environment, with connections of its own. */
  switchTo(environment: string): Promise<Project>;
  /**
   * Reads the config again. Gives this project if the text is as it last read or saved it, and otherwise a new one in
   * the same environment, with connections of its own: the caller closes this one. If it rejects, this one still works.
   */
  reread(): Promise<Project>;
  /**
   * The line of a table's entry in the config as it is on disk, else that of `tables:` or of a mistake in the YAML,
   * else 1. `undefined` if there is no file.
   */
  lineOf(table: string): Promise<number | undefined>;
  close(): Promise<void>;
}
