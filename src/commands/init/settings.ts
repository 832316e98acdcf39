// The connection settings that init takes, each as a flag for either side and some as a question.
import { type Command, Option } from 'commander';
import type { Connection } from '../../model/connection.ts';
import { SIDES, type Side } from '../../model/sides.ts';

export type ConnectionType = Connection['type'];

export type Setting = {
  readonly name: string;
  /** Settings without one are taken as flags only. */
  readonly question?: string;
  /** What applies when it is left out. A question without it needs an answer. */
  readonly otherwise?: string;
  /** An environment variable that can stand in for it. */
  readonly variable?: string;
};

const flagsOnly = (...names: string[]) => names.map((name) => ({ name, otherwise: 'the default' }));

export const SETTINGS: Record<ConnectionType, readonly Setting[]> = {
  athena: [
    { name: 'database', question: 'Athena database' },
    { name: 'region', question: 'AWS region', otherwise: "the AWS profile's, or AWS_REGION" },
    { name: 'workgroup', question: 'Workgroup', otherwise: 'primary' },
    { name: 'profile', question: 'AWS profile', otherwise: 'the standard credential chain' },
    { name: 'output_location', question: 'S3 folder for query results', otherwise: "the workgroup's" },
    ...flagsOnly('catalog', 'endpoint'),
  ],
  databricks: [
    { name: 'host', question: 'Workspace host', variable: 'DATABRICKS_HOST' },
    { name: 'http_path', question: "The SQL warehouse's HTTP path", variable: 'DATABRICKS_HTTP_PATH' },
    { name: 'catalog', question: 'Catalog', otherwise: "the workspace's default" },
    { name: 'schema', question: 'Schema' },
    ...flagsOnly('auth', 'client_id', 'ca_file'),
  ],
  files: [
    { name: 'path', question: 'Folder in which each file or sub-folder is a table' },
    ...flagsOnly('delimiter', 'decimal_separator', 'date_format', 'encoding'),
  ],
  duckdb: [
    { name: 'path', question: 'Database file' },
    { name: 'schema', question: 'Schema', otherwise: 'main' },
  ],
};

export const CONNECTION_TYPES = Object.keys(SETTINGS) as ConnectionType[];
export const SETTING_NAMES = [...new Set(Object.values(SETTINGS).flatMap((each) => each.map(({ name }) => name)))];

export function fallbackOf({ otherwise, variable }: Setting): string | undefined {
  return variable && process.env[variable] ? variable : otherwise;
}

export function flagOf(side: Side, setting: string): string {
  return `--${side}-${setting.replaceAll('_', '-')}`;
}

export function flagValue(options: object, side: Side, setting: string): string | undefined {
  return (options as Record<string, string | undefined>)[new Option(flagOf(side, setting)).attributeName()];
}

function settingsHelp(): string {
  const lines = CONNECTION_TYPES.map((type) => {
    const names = SETTINGS[type].map(({ name, otherwise }) => `${name.replaceAll('_', '-')}${otherwise ? '' : '*'}`);
    return `  ${type.padEnd(12)}${names.join(' ')}`;
  });
  return [
    '\nEach setting is a flag for either side, as in --old-database or --new-http-path (* is needed):',
    ...lines,
    '\nSecrets are never taken or written. They come from the AWS credential chain and the DATABRICKS_* variables.',
  ].join('\n');
}

export function withInitOptions(command: Command): Command {
  command
    .argument('[old]', 'a file, a folder or a DuckDB database; short for --old-path')
    .argument('[new]', 'the same for --new-path')
    .option('--config <file>', 'the file to write (default: driftscope.yml)')
    .option('--env <name>', "the environment's name (default: prod, or local for files)")
    .option('--dbt <folder>', "take tables from this dbt project's manifest, and connections from profiles.yml")
    .option('--profiles-dir <folder>', 'where profiles.yml is (default: where dbt looks)');
  for (const side of SIDES) {
    command.option(`--${side}-target <name>`, `the dbt target of the ${side} side, as TARGET or PROFILE.TARGET`);
    command.addOption(new Option(`--${side}-type <type>`, `what the ${side} side is`).choices(CONNECTION_TYPES));
    for (const name of SETTING_NAMES) command.addOption(new Option(`${flagOf(side, name)} <value>`).hideHelp());
  }
  return command.option('--no-check', 'write the config without connecting').addHelpText('after', settingsHelp);
}
