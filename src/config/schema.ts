// driftscope.yml. The descriptions become the editor's hints in the published JSON Schema.
import * as z from 'zod';
import { values } from '../adapters/setting-values.ts';
import { ABS_TOLERANCE_HINT, DURATION, RULE_NAMES } from '../model/column-rules.ts';
import { NAME_PLACEHOLDER } from '../model/names.ts';
import { SIDES, type Side } from '../model/sides.ts';
import { connectionSchema } from './connection-schema.ts';
import { SIZE_HINT, SIZE_PATTERN } from './size.ts';

const { text, positiveInteger } = values;
const names = z.array(text);
const perSide = z.strictObject({ old: text.optional(), new: text.optional() });
const sqlPerSide = z.union([text, perSide], 'must be SQL for both sides, or { old: …, new: … }');
const seconds = z.number().positive().max(604_800);
const size = z.union([positiveInteger, z.string().regex(SIZE_PATTERN, `must be ${SIZE_HINT}`)], `must be ${SIZE_HINT}`);

const environment = z.strictObject({
  old: connectionSchema.describe('Where the tables were.'),
  new: connectionSchema.describe('Where they moved to.'),
});

const tolerance = z.number().min(0).lt(1).optional().describe('The relative gap at which fractions still agree.');

const inheritable = {
  tolerance,
  trim: z.number().min(0).max(0.01).optional().describe('The share of values left off each end of the trimmed sum.'),
  ignore: names.optional().describe('Columns to leave out. In a name, * stands for any text.'),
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
  owner: text.optional().describe('Who answers for it.'),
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

const RULE_HINT = `must be one or more of ${RULE_NAMES.join(', ')}`;
const rule = z.enum(RULE_NAMES, RULE_HINT);

const column = z.strictObject({
  names: perSide.optional().describe("The column's name on a side where it is called something else."),
  sql: sqlPerSide.optional().describe('An SQL expression to compare in place of the stored column.'),
  tolerance,
  abs_tolerance: z
    .union(
      [z.number().min(0), z.string().regex(DURATION, `must be ${ABS_TOLERANCE_HINT}`)],
      `must be ${ABS_TOLERANCE_HINT}`,
    )
    .optional()
    .describe('The gap at which values still agree: an amount, or a time such as 2s.'),
  compare: z
    .union([rule, z.array(rule)], RULE_HINT)
    .optional()
    .describe('Kinds of difference that are intended. They add to those from the defaults; [] drops those.'),
});

const table = z.strictObject({
  tier: positiveInteger.optional().describe('Lower tiers run first. Tier 1 and tables with no tier block.'),
  blocking: z.boolean().optional().describe('Whether a difference fails the run, whatever the tier.'),
  composite_key: names.min(1, 'must name a column').optional().describe('The columns that identify a row.'),
  date_col: text.optional().describe('The column that --since and --until apply to.'),
  names: perSide.optional().describe("The table's name on a side where it is called something else."),
  query: sqlPerSide.optional().describe("One read-only statement whose rows stand in for a side's table."),
  where: sqlPerSide.optional().describe('An SQL condition that picks the rows to compare.'),
  columns: z.record(text, column).optional().describe('Settings for columns, by name or by a pattern such as "*_sk".'),
  ...inheritable,
  waivers: z.array(waiver).optional().describe('Known differences that do not fail the run.'),
  environments: names
    .min(1, 'must name an environment')
    .optional()
    .describe('Where these settings apply. All by default.'),
});

const template = text.refine((name) => name.split(NAME_PLACEHOLDER).length === 2, `must hold ${NAME_PLACEHOLDER} once`);

const defaults = z.strictObject({
  ...inheritable,
  names: z
    .strictObject({ old: template.optional(), new: template.optional() })
    .optional()
    .describe('How a side names every table, such as "legacy_{name}".'),
  columns: z
    .record(text, column.omit({ sql: true }))
    .optional()
    .describe('Settings for the columns of every table, by name or by a pattern such as "*_sk".'),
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
        old_manifest: text
          .optional()
          .describe("The old side's manifest.json, as `dbt compile` wrote it. With it, a trace finds the step of SQL."),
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

/** The complaint about a side that has both a name and a query, and which side that is. */
export function namedQuery({ names, query }: TableConfig): { side: Side; message: string } | undefined {
  const side = SIDES.find((each) => names?.[each] && (typeof query === 'string' || query?.[each]));
  return (
    side && { side, message: `names.${side} has no effect, since the ${side} side is a query. Remove one of them.` }
  );
}

export type SharedSettings = z.infer<typeof sharedSettingsSchema>;
export type Config = z.infer<typeof configSchema>;
export type ColumnConfig = z.infer<typeof column>;
export type TableConfig = z.infer<typeof table>;
export type EnvironmentConfig = z.infer<typeof environment>;
