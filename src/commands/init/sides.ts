// What is known of each side, from flags and answers.
import { existsSync } from 'node:fs';
import { connectionForPath } from '../../adapters/local/connection-for-path.ts';
import { Problem } from '../../model/errors.ts';
import type { Side } from '../../model/sides.ts';
import type { Asker, Choice } from './questions.ts';
import {
  CONNECTION_TYPES,
  type ConnectionType,
  fallbackOf,
  flagOf,
  flagValue,
  SETTING_NAMES,
  SETTINGS,
} from './settings.ts';

/** A connection as it will be written, which may still lack settings. Its paths are relative to the working folder. */
export type DraftSide = { readonly type?: ConnectionType } & Readonly<Record<string, string | undefined>>;

const TYPES: readonly Choice<ConnectionType>[] = [
  { value: 'athena', label: 'Athena' },
  { value: 'databricks', label: 'Databricks' },
  { value: 'files', label: 'Files', hint: 'Parquet, CSV or JSON Lines' },
  { value: 'duckdb', label: 'A DuckDB database' },
];

const SIGN_INS: readonly Choice<string>[] = [
  { value: 'token', label: 'With a token', hint: 'from DATABRICKS_TOKEN' },
  {
    value: 'oauth-m2m',
    label: 'As a service principal',
    hint: 'from DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET',
  },
  { value: 'browser', label: 'In the browser' },
];

function typeOfPath(path: string): ConnectionType {
  if (existsSync(path)) return connectionForPath(path).connection.type;
  return /\.(duckdb|ddb|db)$/i.test(path) ? 'duckdb' : 'files';
}

/** Lays a side's flags over what a dbt target gave. */
export function withFlags(side: Side, options: object, base: DraftSide = {}): DraftSide {
  const given = SETTING_NAMES.map((name) => [name, flagValue(options, side, name)] as const).filter(
    ([, value]) => value,
  );
  const path = flagValue(options, side, 'path');
  const type =
    (flagValue(options, side, 'type') as ConnectionType) ?? base.type ?? (path ? typeOfPath(path) : undefined);
  const [stray] = given.find(([name]) => type && !SETTINGS[type].some((setting) => setting.name === name)) ?? [];
  if (stray)
    throw new Problem('input', `${flagOf(side, stray)} does not apply to ${type}. See driftscope init --help.`);
  return { ...(type === base.type ? base : {}), type, ...Object.fromEntries(given) } as DraftSide;
}

export function missingFlags(side: Side, draft: DraftSide): string[] {
  if (!draft.type) return [`${flagOf(side, 'type')} (${CONNECTION_TYPES.join(', ')})`];
  return SETTINGS[draft.type]
    .filter((setting) => !draft[setting.name] && !fallbackOf(setting))
    .map(({ name }) => flagOf(side, name));
}

/** Asks about one side, offering what is known as each answer. */
export async function askSide(asker: Asker, side: Side, known: DraftSide): Promise<DraftSide> {
  const usual = side === 'old' ? 'athena' : 'databricks';
  const type = await asker.choose(`Where are the ${side} tables?`, TYPES, known.type ?? usual);
  const kept = SETTINGS[type].map(({ name }) => [name, known.type ? undefined : known[name]]);
  const answers: Record<string, string | undefined> = known.type === type ? { ...known } : Object.fromEntries(kept);
  for (const setting of SETTINGS[type]) {
    const { name, question } = setting;
    if (question) answers[name] = await asker.write(question, answers[name], fallbackOf(setting));
  }
  if (type === 'databricks') {
    const likely = process.env.DATABRICKS_CLIENT_SECRET ? 'oauth-m2m' : 'token';
    answers.auth = await asker.choose('How do you sign in?', SIGN_INS, answers.auth ?? likely);
  }
  return { type, ...answers } as DraftSide;
}
