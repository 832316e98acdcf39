// A saved run is a folder. `run.jsonl` is its journal: a header, a short line as each table finishes, and an end.
// Each table's full result is in `<its place in the plan>.json`, written before the journal mentions it.
// `heading.json` is the rest of the report. It can be long, so it is not in the journal, which every start reads.
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { reportSchema } from '../model/result.ts';

export const JOURNAL = 'run.jsonl';

/** Whose history: a `Project` will do. */
export type HistoryScope = { readonly configPath: string; readonly environment: string };

export const historyFolder = ({ configPath }: HistoryScope) => join(dirname(configPath), '.driftscope');
export const runsFolder = (scope: HistoryScope) => join(historyFolder(scope), 'runs');
export const configName = ({ configPath }: HistoryScope) => basename(configPath);
export const resultPath = (runFolder: string, index: number) => join(runFolder, `${index}.json`);
export const headingPath = (runFolder: string) => join(runFolder, 'heading.json');

export const headingSchema = reportSchema.omit({ tables: true, differences: true });
export const resultSchema = reportSchema.shape.tables.element;

export const headerSchema = z.object({
  version: z.literal(1),
  started_at: z.iso.datetime(),
  config: z.string(),
  environment: z.string(),
  sides: reportSchema.shape.sides,
  tables: z.array(z.string()),
  /** The plan was every configured table. */
  whole: z.boolean(),
  /** The id of the unfinished run that this one took over. */
  resumes: z.string().optional(),
});

const tableLine = z.object({
  index: z.int().nonnegative(),
  at: z.string(),
  status: resultSchema.shape.status,
  drift: z
    .object({ share: z.number(), columns: z.number(), gap: z.number(), damage: z.number().optional() })
    .optional(),
  empty: z.boolean().optional(),
  /** Absent if they were not counted, and in the runs of earlier releases. */
  rows: resultSchema.shape.rows.unwrap().optional(),
  /** A hash of everything that shaped the result but the data. */
  settings: z.string(),
});

export const lineSchema = z.union([tableLine, z.object({ finished_at: z.string() })]);

export type Header = z.infer<typeof headerSchema>;
export type TableLine = z.infer<typeof tableLine>;
export type JournalLine = z.infer<typeof lineSchema>;
