import { readFile, stat } from 'node:fs/promises';
import type { z } from 'zod';
import { Problem } from '../model/errors.ts';
import { formatBytes } from '../model/format.ts';
import { codeOf, fileProblem } from './files.ts';
import { didYouMean } from './nearest.ts';
import { type Config, configSchema, namedQuery } from './schema.ts';
import { type SettingPath, Source } from './source.ts';
import { complaintsAbout, phraseIssue } from './validation.ts';

const MAX_BYTES = 2_000_000;
const MAX_COMPLAINTS = 10;

export type LoadedConfig = {
  readonly path: string;
  /** Valid, with `${…}` and paths as written. */
  readonly config: Config;
  readonly source: Source;
  /** An error that gives the file and the line of a setting. */
  problem(setting: SettingPath, message: string): Problem;
};

/** The file's exact text, byte-order mark included, or `undefined` if there is no file. */
export async function readConfigText(path: string): Promise<string | undefined> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_BYTES) throw new Error(`it is larger than ${formatBytes(MAX_BYTES)}, the limit for a config`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readFile(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    const notUtf8 = codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw fileProblem('read', path, notUtf8 ? new Error('it is not UTF-8. Save it again as UTF-8') : error);
  }
}

export async function loadConfig(path: string): Promise<LoadedConfig> {
  const text = await readConfigText(path);
  if (text === undefined) throw new Problem('input', `${path} does not exist.`);
  return parseConfig(path, text);
}

/** A file's text as a `Source` holds it. */
export const sourceText = (text: string) => text.replace(/^\uFEFF/, '');

/** What is at `path` now: `earlier` itself if that has not changed. */
export async function reloadConfig(path: string, earlier: LoadedConfig | undefined): Promise<LoadedConfig> {
  const text = earlier?.path === path ? await readConfigText(path) : undefined;
  return text !== undefined && sourceText(text) === earlier?.source.text ? earlier : loadConfig(path);
}

export function parseConfig(path: string, text: string): LoadedConfig {
  const source = new Source(path, sourceText(text));
  if (source.value == null) throw new Problem('input', `${path} is empty. Remove it and run driftscope init.`);
  const problem = (setting: SettingPath, message: string) => source.problemAt(source.offsetOf(setting), message);
  const parsed = configSchema.safeParse(source.value, { error: phraseIssue, reportInput: true, jitless: true });
  if (!parsed.success) throw invalid(parsed.error.issues, source.value, problem);
  checkEnvironmentNames(parsed.data, problem);
  for (const [table, settings] of Object.entries(parsed.data.tables ?? {})) {
    const clash = namedQuery(settings ?? {});
    if (clash) throw problem(['tables', table, 'names', clash.side], clash.message);
  }
  return { path, config: parsed.data, source, problem };
}

function invalid(issues: readonly z.core.$ZodIssue[], value: unknown, problem: LoadedConfig['problem']): Problem {
  const complaints = complaintsAbout(issues.slice(0, 100), value).slice(0, MAX_COMPLAINTS);
  return new Problem('input', complaints.map(({ setting, message }) => problem(setting, message).message).join('\n'));
}

function checkEnvironmentNames({ environments, defaults, tables }: Config, problem: LoadedConfig['problem']): void {
  const known = Object.keys(environments);
  if (known.length === 0) throw problem(['environments'], 'environments must have at least one entry.');
  const check = (name: string, ...setting: SettingPath) => {
    if (!known.includes(name)) throw problem(setting, `There is no environment "${name}".${didYouMean(name, known)}`);
  };
  if (defaults?.environment) check(defaults.environment, 'defaults', 'environment');
  for (const [table, settings] of Object.entries(tables ?? {})) {
    for (const name of settings?.environments ?? []) check(name, 'tables', table, 'environments');
  }
}
