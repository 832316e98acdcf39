// Writes are synchronous, so that a table is on disk before anyone is told that it finished. Each run has a folder
// of its own and files only ever appear whole or grow by a line, so neither a kill nor a second run can do harm.
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TrendPoint } from '../model/gate.ts';
import type { Heading, TableResult } from '../model/result.ts';
import {
  configName,
  type Header,
  type HistoryScope,
  headingPath,
  historyFolder,
  JOURNAL,
  type JournalLine,
  resultPath,
  runsFolder,
} from './format.ts';

const OWNER_ONLY = { mode: 0o600 };

export type Entry = { readonly result: TableResult; readonly point: TrendPoint; readonly settings: string };
export type Plan = Omit<Header, 'version' | 'config' | 'environment'>;
export type Recorder = {
  /** A second entry for a table replaces the first. */
  record(entry: Entry): void;
  /** So does a second heading. */
  describe(heading: Heading): void;
  finish(): void;
};

function replace(path: string, text: string): void {
  const temporary = `${path}.${process.pid}.tmp`;
  writeFileSync(temporary, text, OWNER_ONLY);
  renameSync(temporary, path);
}

/** Starts a saved run that already holds `carried`. This and the recorder's methods throw if the disk refuses. */
export function startRecording(scope: HistoryScope, plan: Plan, carried: readonly Entry[] = []): Recorder {
  const id = `${new Date().toISOString().replace(/[-:.]/g, '')}-${randomBytes(3).toString('hex')}`;
  const indexOf = new Map(plan.tables.map((name, index) => [name, index]));
  let folder = join(runsFolder(scope), `.starting-${id}`);
  const append = (line: Header | JournalLine) =>
    appendFileSync(join(folder, JOURNAL), `${JSON.stringify(line)}\n`, OWNER_ONLY);
  function record({ result, point, settings }: Entry): void {
    const index = indexOf.get(result.name) as number;
    replace(resultPath(folder, index), JSON.stringify(result));
    append({ index, ...point, rows: result.rows ?? undefined, settings });
  }

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const gitignore = join(historyFolder(scope), '.gitignore');
  if (!existsSync(gitignore)) replace(gitignore, '*\n');
  append({ version: 1, config: configName(scope), environment: scope.environment, ...plan });
  for (const entry of carried) record(entry);
  renameSync(folder, join(runsFolder(scope), id));
  folder = join(runsFolder(scope), id);
  return {
    record,
    describe: (heading) => replace(headingPath(folder), JSON.stringify(heading)),
    finish: () => append({ finished_at: new Date().toISOString() }),
  };
}
