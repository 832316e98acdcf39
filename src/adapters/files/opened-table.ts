import type { TableSource } from '../../engine/driver.ts';
import type { Problem } from '../../model/errors.ts';
import type { Run } from '../local/session.ts';
import type { TextFileOptions } from './settings.ts';

export type TableFiles = {
  /** The table's file or folder. */
  readonly root: string;
  readonly files: readonly string[];
  readonly options: TextFileOptions;
};

/** What a reader may use while it opens a table. */
export type Workspace = {
  readonly run: Run;
  readonly signal: AbortSignal;
  /** The name of the one table or view that it may create. */
  readonly name: string;
  /** A folder, not yet made, for its temporary files. */
  readonly folder: string;
};

export type OpenedTable = {
  readonly source: TableSource;
  /** Frees what it holds in the instance. */
  readonly dropSql?: string;
  /** Makes ready whatever a statement over the table needs. */
  readonly prepare?: (sql: string, signal: AbortSignal, run: Run) => Promise<void>;
  /** A failed statement in the user's terms, if the fault lies with a file. */
  readonly explain?: (failure: Problem, run: Run) => Promise<Problem | undefined>;
};
