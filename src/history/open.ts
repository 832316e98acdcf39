// Full results, from a saved run or a JSON report. No connection or config is needed.
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { messageOf, Problem } from '../model/errors.ts';
import { formatBytes } from '../model/format.ts';
import { sameName } from '../model/names.ts';
import { wholeReport } from '../model/report.ts';
import { type Report, reportSchema, type TableResult } from '../model/result.ts';
import { unfinishedResult } from '../model/verdicts.ts';
import { upgraded } from '../present/saved/upgrade.ts';
import { headingPath, headingSchema, JOURNAL, resultPath, resultSchema } from './format.ts';
import { parseJson, readRun, refuseNewerVersion, type SavedRun } from './runs.ts';

const MAX_REPORT_BYTES = 500e6;

/** A table's saved result, or `undefined` if the run did not get to it or its file is damaged. */
export async function readResult(run: SavedRun, table: string): Promise<TableResult | undefined> {
  const outcome = run.outcomes.get(table);
  const text = outcome && (await readFile(resultPath(run.path, outcome.index), 'utf8').catch(() => undefined));
  const result = resultSchema.safeParse(parseJson(text ?? '')).data;
  return result?.name === table ? upgraded(result) : undefined;
}

function whyUnread(run: SavedRun, name: string): string {
  const outcome = run.outcomes.get(name);
  return outcome
    ? `Its saved result, ${resultPath(run.path, outcome.index)}, is damaged.`
    : 'The run had not got to it.';
}

/** One table as `openReport` gives it: an ERROR that says why, if the run has no sound result for it. */
export async function readSavedResult(run: SavedRun, name: string): Promise<TableResult> {
  const saved = run.tables.includes(name) ? name : (run.tables.find((each) => sameName(each, name)) ?? name);
  return (await readResult(run, saved)) ?? unfinishedResult(saved, whyUnread(run, saved));
}

async function reportOfRun(run: SavedRun): Promise<Report> {
  const tables: TableResult[] = [];
  for (const name of run.tables) tables.push(await readSavedResult(run, name));
  const { started_at, environment, sides } = run;
  const heading = headingSchema.safeParse(
    parseJson(await readFile(headingPath(run.path), 'utf8').catch(() => '')),
  ).data;
  return wholeReport(heading ?? { version: 1, started_at, environment, sides }, tables);
}

async function readReport(path: string): Promise<Report> {
  const value = parseJson(new TextDecoder().decode(await readFile(path)));
  if (value === undefined) {
    throw new Problem('input', `${path} is not a JSON report: it is damaged, cut short or another kind of file.`);
  }
  refuseNewerVersion(path, value);
  const parsed = reportSchema.safeParse(value);
  if (parsed.success) return { ...parsed.data, tables: parsed.data.tables.map(upgraded) };
  const field = parsed.error.issues[0]?.path.join('.') || 'its top level';
  throw new Problem('input', `${path} is damaged or not a driftscope report: ${field} is missing or wrong.`);
}

/** Opens a JSON report, a saved run's folder or its `run.jsonl`. Rejects with a `Problem` that names the fault. */
export async function openReport(path: string): Promise<Report> {
  if (!existsSync(path)) throw new Problem('input', `${path} does not exist.`);
  try {
    const stats = await stat(path);
    if (stats.size > MAX_REPORT_BYTES) throw new Error(`it is larger than the limit, ${formatBytes(MAX_REPORT_BYTES)}`);
    if (basename(path) === JOURNAL) return await reportOfRun(await readRun(dirname(path)));
    if (!stats.isDirectory()) return await readReport(path);
    if (!existsSync(join(path, JOURNAL))) throw new Error(`it is not a saved run, as it has no ${JOURNAL}`);
    return await reportOfRun(await readRun(path));
  } catch (error) {
    throw error instanceof Problem ? error : new Problem('input', `Could not open ${path}: ${messageOf(error)}.`);
  }
}
