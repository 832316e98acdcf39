// Finds and parses dbt_project.yml and profiles.yml. No message quotes their text, which may hold secrets.
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { LineCounter, parseDocument } from 'yaml';
import { messageOf, Problem } from '../model/errors.ts';
import { formatBytes } from '../model/format.ts';

const MAX_BYTES = 2_000_000;
const MAX_ALIASES = 10_000;

export type Settings = Readonly<Record<string, unknown>>;

export function settingsOf(value: unknown): Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Settings) : {};
}

async function readText(path: string): Promise<string> {
  const file = await stat(path);
  if (!file.isFile()) throw new Error('it is not a file');
  if (file.size > MAX_BYTES) throw new Error(`it is larger than ${formatBytes(MAX_BYTES)}, the limit`);
  return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
}

export async function readSettings(path: string): Promise<Settings> {
  const text = await readText(path).catch((cause) => {
    throw new Problem('input', `Cannot read ${path}: ${messageOf(cause)}.`, { cause });
  });
  const lineCounter = new LineCounter();
  // dbt lets a repeated key win. The failsafe schema keeps a name such as 007 as written.
  const options = { schema: 'failsafe', customTags: ['null' as const], merge: true, uniqueKeys: false };
  const document = parseDocument(text, { ...options, lineCounter, logLevel: 'silent' });
  const [error] = document.errors;
  if (error) throw new Problem('input', `${path}, line ${lineCounter.linePos(error.pos[0]).line}: Not valid YAML.`);
  try {
    return settingsOf(document.toJS({ maxAliasCount: MAX_ALIASES }));
  } catch {
    throw new Problem('input', `${path}: Not valid YAML: an alias is not defined, or expands too far.`);
  }
}

const PROFILES = 'profiles.yml';

export const homeProfiles = () => join(homedir(), '.dbt', PROFILES);

/** Where dbt looks, in its order. */
function placesOfProfiles(projectFolder: string, profilesFolder = process.env.DBT_PROFILES_DIR): string[] {
  return profilesFolder ? [resolve(profilesFolder, PROFILES)] : [join(projectFolder, PROFILES), homeProfiles()];
}

export const existingProfiles = (projectFolder: string, profilesFolder?: string) =>
  placesOfProfiles(projectFolder, profilesFolder).find((each) => existsSync(each));

export function findProfiles(projectFolder: string, profilesFolder?: string): string {
  const path = existingProfiles(projectFolder, profilesFolder);
  if (path) return path;
  const folders = placesOfProfiles(projectFolder, profilesFolder).map((each) => dirname(each));
  const advice = 'Name its folder with --profiles-dir, or describe both sides with --old-type and --new-type.';
  throw new Problem('input', `There is no profiles.yml in ${folders.join(' or ')}. ${advice}`);
}
