// The one result model: `present` words it from the engine's facts. The JSON report and saved runs are it, written out.
// Import its types with `import type` so that the validator loads only where a file is read.
import * as z from 'zod';

const count = z.number().int().nonnegative();
const share = z.number().min(0).max(1);
const value = z.string().nullable();
const bothSides = <T extends z.ZodType>(side: T) => z.object({ old: side, new: side });

const statistics = z
  .object({
    sum: value.optional(),
    trimmed_sum: value.optional(),
    median: value.optional(),
    min: value.optional(),
    max: value.optional(),
    nulls: count,
    non_finite: count.optional(),
    distinct: z.string().optional(),
    quantiles: z
      .array(z.number())
      .optional()
      .describe('Evenly spaced, lowest to highest; from a sample if the median is.'),
    lowest: z.array(z.string()).optional().describe('The most extreme values, outermost first.'),
    highest: z.array(z.string()).optional(),
    approximate: z.array(z.string()).optional().describe('The names of the figures that start with ≈.'),
  })
  .describe('One side of a column. A figure that starts with ≈ is approximate.');

const condition = z.object({
  column: z.string(),
  value: value.describe('The value; for a range, the range in words.'),
  from: z.string().optional().describe('First day of a range.'),
  before: z.string().optional().describe('The day after a range.'),
  bounds: z
    .object({ at_least: z.string(), above: z.string(), below: z.string(), at_most: z.string() })
    .partial()
    .optional()
    .describe('A range of numbers. Empty for every value but NULL.'),
});

const segment = condition.extend({
  conditions: z
    .array(condition)
    .optional()
    .describe("Its rows meet them all. The segment's own fields are the first's."),
  share: share.describe("The part of the differing rows that lies in the slice; under a cause, of that cause's rows."),
  size: share.describe("The part of the table's rows that lies in the slice."),
  text: z.string(),
  sampled: z.boolean().optional(),
});

const cause = z.object({
  kind: z.string(),
  share: share.describe('The part of the differing rows that it accounts for.'),
  brief: z
    .string()
    .optional()
    .describe('The cause in a few characters, such as ×100. Under mask it holds no constant.'),
  evidence: z.string(),
  advice: z.string(),
  pattern: z.string().optional().describe('Which one, where a kind has several: truncated_text, truncated_time.'),
  corner: z.string().optional().describe('The id of the corner that the advice ends with.'),
  column: z.string().optional().describe('The other column of swapped_with and follows.'),
  segments: z.array(segment).optional().describe('Of a column: where the rows with this cause lie.'),
  side: z.enum(['old', 'new']).optional().describe('Of a table: the side that has the rows in question.'),
  columns: z.array(z.string()).optional().describe('Of a table: the columns that it is about.'),
  sampled: z.boolean().optional(),
});

const waiver = z.object({
  column: z.string().optional().describe('Absent on a waiver for key counts.'),
  reason: z.string(),
  owner: z.string().optional(),
  ceiling: z.string(),
  max_gap: z.number().optional(),
  expires: z.string(),
  state: z.enum(['applied', 'unused', 'exceeded', 'expired']),
});

const column = z.object({
  name: z.string(),
  verdict: z.enum(['missing', 'not_compared', 'equal', 'rounding', 'tails', 'cardinality', 'systemic', 'values']),
  explanation: z.string().describe('What the verdict means and rests on; for not_compared, the reason.'),
  types: bothSides(value).describe('As each side declares it; null where the column is missing.'),
  notes: z.array(z.string()),
  differing_rows: count,
  estimated: z.boolean(),
  old: statistics.nullable(),
  new: statistics.nullable(),
  sum_gap: z.number().optional().describe('New less old, as a part of the old sum of absolute values.'),
  trimmed_gap: z.number().optional(),
  trim_bounds: z.object({ low: z.string(), high: z.string() }).optional(),
  largest_gap: z
    .string()
    .optional()
    .describe(
      'The most that a differing row is off, in seconds for a time. With ≈, the most among a sample of them. Absent if a gap has no size, as between NULL and a number.',
    ),
  largest_gap_size: z.number().optional().describe('largest_gap as a number.'),
  largest_gap_sampled: z.boolean().optional().describe('largest_gap starts with ≈.'),
  gap_within: z.number().optional().describe("The lowest of the column's waivers' max_gap that every row keeps to."),
  examples: z.array(z.object({ key: z.array(value), old: value, new: value })),
  causes: z.array(cause),
  unexplained: share.optional().describe('The part of the differing rows that no cause covers.'),
  segments: z.array(segment),
});

const keyFinding = z.object({ examples: z.array(z.array(value)), segments: z.array(segment) });

const key = z.object({
  columns: z.array(z.string()),
  source: z.enum(['pinned', 'dbt', 'guessed']),
  rule: z.string().optional().describe('The rule that chose a guessed key.'),
  matched: count,
  near_keys: count.optional().describe('Matched keys whose fractional values agree only within the tolerance.'),
  only_old: count,
  only_new: count,
  duplicates_old: count,
  duplicates_new: count,
  null_keys: bothSides(count).describe('Rows with a NULL in the key.'),
  uneven: z.boolean().describe('Some key on both sides has more rows on one of them.'),
  estimated: z.boolean().describe('matched, only_old and only_new are estimates.'),
  findings: z.partialRecord(z.enum(['only_old', 'only_new', 'duplicates_old', 'duplicates_new']), keyFinding),
});

const sideCost = z.object({ queries: count, rows_fetched: count, pages: count, bytes_scanned: count });

const setting = z.object({
  name: z
    .enum(['ignore', 'compare', 'abs_tolerance', 'tolerance', 'sql', 'names', 'query'])
    .describe('As in the config.'),
  value: z.string().optional().describe("The rule, the tolerance, the SQL or that side's name."),
  side: z.enum(['old', 'new']).optional().describe('Absent if it holds on both.'),
  columns: z.array(z.string()).optional().describe('Those that it applied to. Absent if it is for the whole table.'),
  model: z.string().optional().describe('The dbt model whose compiled SQL was the query. There is then no value.'),
});

const table = z.object({
  name: z.string(),
  status: z.enum(['PASS', 'WARN', 'FAIL', 'TIMEOUT', 'ERROR']),
  error: z.string().optional().describe('Why it did not finish.'),
  needs_pinned_key: z.boolean().optional().describe('It finished, and is an ERROR only because its key was guessed.'),
  tier: z.number().int().optional(),
  blocking: z.boolean().optional(),
  rows: bothSides(count).nullable(),
  key: key.nullable(),
  columns: z.array(column),
  causes: z.array(cause).describe('Patterns of the whole table.'),
  notes: z.array(z.string()),
  filters: z.array(z.string()).describe('What narrowed the comparison, in words.'),
  settings: z
    .array(setting)
    .optional()
    .describe('What changed how columns were compared. Absent if that was not recorded, or no column was reached.'),
  sample: share.optional(),
  masked: z.boolean().optional(),
  mask_version: z
    .number()
    .int()
    .optional()
    .describe('Which rules masked it. A masked result without this may hold sums and the constants of causes.'),
  waivers: z.array(waiver).optional(),
  change: z
    .object({ kind: z.enum(['new', 'fixed', 'better', 'worse', 'same']), text: z.string() })
    .optional()
    .describe('Against the previous saved run.'),
  root: z.string().optional().describe('The table where its difference starts.'),
  cost: sideCost.extend({ usd: z.number(), old: sideCost, new: sideCost }),
  seconds: z.number(),
});

const skipped = z.object({
  name: z.string(),
  reason: z.enum([
    'only_old',
    'only_new',
    'unfinished',
    'not_in_config',
    'new_dbt_step',
    'shared_dbt_schema',
    'other_tier',
    'not_named',
    'unchanged',
    'passed_before',
    'not_chosen',
  ]),
});

const part = z.object({ compared: count, total: count });

const coverage = z.object({
  listed: z.boolean().describe('Both sides could be listed. If not, there may be tables that this does not count.'),
  tables: part,
  columns: part.describe('Of the tables that were compared.'),
  skipped: z.array(skipped).describe('Every table that was not compared to its end.'),
});

const difference = z.object({
  table: z.string(),
  kind: z
    .enum(['values', 'column_only_old', 'column_only_new', 'only_old', 'only_new', 'duplicates', 'row_count'])
    .describe('The last four are about keys and rows.'),
  column: z.string().optional(),
  follows: z.string().optional().describe('The wrong column that this one is worked out from.'),
  rows: count,
  estimated: z.boolean(),
  row_gap: z.number().optional().describe("The rows that it adds or takes away, as a part of the old side's."),
  sum: z
    .object({
      column: z.string(),
      amount: z.string().optional(),
      gap: z.number(),
      with_unmatched: z.boolean().optional().describe('Lost, added or repeated rows move it too.'),
    })
    .optional()
    .describe("New less old in the column's sum. For keys, in a column whose sum they alone move."),
  waived: z.boolean(),
  damage: z
    .number()
    .describe("1 is all of a column, all of its sum or all of the rows. An input has at least its followers'."),
});

export const reportSchema = z
  .object({
    version: z.literal(1),
    started_at: z.string(),
    finished_at: z.string().optional(),
    environment: z.string().optional(),
    sides: bothSides(z.string()),
    driftscope_version: z.string().optional(),
    config: z
      .object({ file: z.string(), sha256: z.string() })
      .nullable()
      .optional()
      .describe('The config file and the SHA-256 of its bytes. Null if none applied.'),
    coverage: coverage.optional(),
    differences: z.array(difference).optional().describe('Largest damage first.'),
    tables: z.array(table),
  })
  .meta({ title: 'driftscope report' });

export type Report = z.infer<typeof reportSchema>;
export type Heading = Omit<Report, 'tables' | 'differences'>;
export type Coverage = z.infer<typeof coverage>;
export type Skipped = z.infer<typeof skipped>;
export type SkipReason = Skipped['reason'];
export type RankedDifference = z.infer<typeof difference>;
export type AppliedSetting = z.infer<typeof setting>;
export type TableResult = z.infer<typeof table>;
export type Status = TableResult['status'];
export type Cost = TableResult['cost'];
export type SideCost = z.infer<typeof sideCost>;
export type KeyResult = z.infer<typeof key>;
export type KeyFinding = keyof KeyResult['findings'];
export type ColumnResult = z.infer<typeof column>;
export type Verdict = ColumnResult['verdict'];
export type Statistics = z.infer<typeof statistics>;
export type Cause = z.infer<typeof cause>;
export type Condition = z.infer<typeof condition>;
export type Segment = z.infer<typeof segment>;
export type WaiverResult = z.infer<typeof waiver>;
