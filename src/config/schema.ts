// driftscope.yml. The descriptions become the editor's hints in the published JSON Schema.
import * as z from 'zod';
import { SIZE_HINT, SIZE_PATTERN } from './size.ts';

const text = z.string().min(1, 'must not be empty');
const names = z.array(text);
const perSide = z.strictObject({ old: text.optional(), new: text.optional() });
const sqlPerSide = z.union([text, perSide], 'must be SQL for both sides, or { old: …, new: … }');
const positiveInteger = z.int().min(1);
const seconds = z.number().positive().max(604_800);
const address = text.regex(/^[^@]*$/, 'must not hold a user name or password');
const secret = z
  .string()
  .regex(/^\$\{[A-Za-z_]\w*\}$/, `must not be written in the file. Name a variable instead, as in "\${MY_SECRET}"`);
const size = z.union([positiveInteger, z.string().regex(SIZE_PATTERN, `must be ${SIZE_HINT}`)], `must be ${SIZE_HINT}`);
const maxConcurrentQueries = positiveInteger.optional().describe('The most queries in flight at once.');

const files = z.strictObject({
  type: z.literal('files'),
  path: text.describe('One data file, or a folder in which each file or sub-folder is a table. Relative to this file.'),
  delimiter: text.optional().describe('What separates the fields of a CSV file. Detected by default.'),
  decimal_separator: z.enum(['.', ',']).optional().describe('The decimal mark in a CSV file.'),
  date_format: text.optional().describe('How text files write dates, such as %d/%m/%Y.'),
  encoding: text.optional().describe('The encoding of text files. UTF-8 by default.'),
  header: z.boolean().optional().describe("Whether a CSV file's first line holds the column names."),
});

const duckdb = z.strictObject({
  type: z.literal('duckdb'),
  path: text.describe('The database file, opened read-only. Relative to this file.'),
  schema: text.optional().describe('main by default.'),
});

const athena = z.strictObject({
  type: z.literal('athena'),
  database: text.describe('The Glue database that holds the tables.'),
  region: text.optional().describe("By default, the AWS profile's or AWS_REGION."),
  profile: text.optional().describe('An AWS profile. By default, the standard credential chain.'),
  workgroup: text.optional().describe('primary by default.'),
  catalog: text.optional().describe('AwsDataCatalog by default.'),
  output_location: text.optional().describe('An s3:// folder for results, if the workgroup sets none.'),
  endpoint: address.optional().describe("A URL to use in place of the region's endpoint."),
  max_concurrent_queries: maxConcurrentQueries,
  usd_per_tb: z.number().min(0).optional().describe('The price of a terabyte scanned, for the cost shown.'),
});

const databricks = z.strictObject({
  type: z.literal('databricks'),
  schema: text.describe('The schema that holds the tables.'),
  catalog: text.optional().describe("By default, the workspace's default catalog."),
  host: address.optional().describe('The workspace host. DATABRICKS_HOST by default.'),
  http_path: text.optional().describe("The SQL warehouse's HTTP path. DATABRICKS_HTTP_PATH by default."),
  auth: z.enum(['token', 'oauth-m2m', 'browser']).optional().describe('By default, whichever has its secret set.'),
  token: secret.optional().describe('A variable that holds the token. DATABRICKS_TOKEN by default.'),
  client_id: text.optional().describe("The service principal's id. DATABRICKS_CLIENT_ID by default."),
  client_secret: secret.optional().describe('A variable that holds its secret. DATABRICKS_CLIENT_SECRET by default.'),
  ca_file: text.optional().describe('A PEM file with a certificate authority to trust. Relative to this file.'),
  max_concurrent_queries: maxConcurrentQueries,
});

const connection = z.discriminatedUnion(
  'type',
  [files, duckdb, athena, databricks],
  'must be files, duckdb, athena or databricks',
);

const environment = z.strictObject({
  old: connection.describe('Where the tables were.'),
  new: connection.describe('Where they moved to.'),
});

const tolerance = z.number().min(0).lt(1).optional().describe('The relative gap at which fractions still agree.');

const inheritable = {
  tolerance,
  trim: z.number().min(0).max(0.01).optional().describe('The share of values left off each end of the trimmed sum.'),
  ignore: names.optional().describe('Columns to leave out.'),
  sample: z.number().positive().max(1).optional().describe('The share of keys to compare, the same on both sides.'),
  timeout: seconds.optional().describe('Seconds after which a table is given up.'),
  max_scan: size.optional().describe('Stop a table once it has scanned this much: bytes, or a size such as 50GB.'),
  exact: z.boolean().optional().describe('Make every count exact, those of keys too, however large the table.'),
  exact_keys: z.boolean().optional().describe('Count one-sided keys exactly even when there are millions.'),
  mask: z.boolean().optional().describe('Keep row values and keys out of the screen, reports and saved runs.'),
  snapshot_rows: z
    .enum(['all', 'current'])
    .optional()
    .describe(
      'Which rows of a dbt snapshot to compare: all, with its history (the default), or only the current ones.',
    ),
};

const CEILING_HINT = 'must be a number of rows (120) or a share of them up to 100% (0.5%)';

export const waiverSchema = z.strictObject({
  column: text.optional().describe('The column that may differ. Leave it out to waive key counts.'),
  reason: z.string().regex(/\S/, 'must say why').describe('Why the difference is accepted.'),
  ceiling: z
    .union([z.int().min(0), z.string().regex(/^(\d+|(100|\d?\d(\.\d+)?) ?%)$/, CEILING_HINT)], CEILING_HINT)
    .describe('The most rows that may differ: a count (120) or a share (0.5%).'),
  max_gap: z
    .number()
    .min(0)
    .optional()
    .describe('The most that any one row may be off: an amount, or seconds for a date or a timestamp.'),
  expires: z.iso.date('must be a date such as 2026-12-31').describe('The last day on which it applies, in UTC.'),
});

const waiver = waiverSchema.refine(({ column, max_gap }) => column !== undefined || max_gap === undefined, {
  path: ['max_gap'],
  message: 'needs a column: a key that one side lacks has no gap',
});

const column = z.strictObject({
  names: perSide.optional().describe("The column's name on a side where it is called something else."),
  sql: sqlPerSide.optional().describe('An SQL expression to compare in place of the stored column.'),
  tolerance,
});

const table = z.strictObject({
  tier: positiveInteger.optional().describe('Lower tiers run first. Tier 1 and tables with no tier block.'),
  blocking: z.boolean().optional().describe('Whether a difference fails the run, whatever the tier.'),
  composite_key: names.min(1, 'must name a column').optional().describe('The columns that identify a row.'),
  date_col: text.optional().describe('The column that --since and --until apply to.'),
  names: perSide.optional().describe("The table's name on a side where it is called something else."),
  where: sqlPerSide.optional().describe('An SQL condition that picks the rows to compare.'),
  columns: z.record(text, column).optional().describe('Settings for single columns.'),
  ...inheritable,
  waivers: z.array(waiver).optional().describe('Known differences that do not fail the run.'),
  environments: names
    .min(1, 'must name an environment')
    .optional()
    .describe('Where these settings apply. All by default.'),
});

const defaults = z.strictObject({
  ...inheritable,
  timeouts: z
    .record(z.string().regex(/^[1-9]\d*$/), seconds)
    .optional()
    .describe('Seconds for each tier, such as { 1: 3600, 2: 900 }.'),
  concurrency: positiveInteger.max(64).optional().describe('How many tables are compared at once. 4 by default.'),
  memory_limit: size.optional().describe('The most memory that the embedded DuckDB may use, such as 4GB.'),
  keep_runs: positiveInteger.optional().describe('How many saved runs each environment keeps. 30 by default.'),
  environment: text.optional().describe('The environment to use when there are several and no --env.'),
});

export const configSchema = z
  .strictObject({
    version: z.literal(1, 'must be 1; a higher one needs a newer driftscope').describe("The file format's version."),
    environments: z.record(text, environment).describe('Pairs of places to compare, by name.'),
    defaults: defaults.nullish().describe('Settings for every table that does not set its own.'),
    dbt: z
      .strictObject({
        manifest: text.describe("The path of dbt's manifest.json. Relative to this file."),
        only_listed: z.boolean().optional().describe('Run only what `tables` lists, not every table that dbt builds.'),
      })
      .optional()
      .describe('Take tables, keys and lineage from a dbt project.'),
    tables: z.record(text, table.nullable()).nullish().describe('The tables that `driftscope run` compares, by name.'),
  })
  .meta({ title: 'driftscope.yml' });

// The library takes these as options.
export { defaults as defaultsSchema, environment as environmentSchema, table as tableSchema };
export const sharedSettingsSchema = z.strictObject(inheritable);

export type SharedSettings = z.infer<typeof sharedSettingsSchema>;
export type Config = z.infer<typeof configSchema>;
export type TableConfig = z.infer<typeof table>;
export type EnvironmentConfig = z.infer<typeof environment>;
