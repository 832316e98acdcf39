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
  side: z.enum(['old', 'new']).optional().describe('Of a table: the side that has the rows in question.'),
  columns: z.array(z.string()).optional().describe('Of a table: the columns that it is about.'),
  sampled: z.boolean().optional(),
});

const segment = z.object({
  column: z.string(),
  value: value.describe('The value; for a range of days, the range in words.'),
  from: z.string().optional().describe('First day of a range.'),
  before: z.string().optional().describe('The day after a range.'),
  share: share.describe('The part of the differing rows that lies in the slice.'),
  size: share.describe("The part of the table's rows that lies in the slice."),
  text: z.string(),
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
  root: z.string().optional().describe('The first diverging table upstream of this one.'),
  cost: sideCost.extend({ usd: z.number(), old: sideCost, new: sideCost }),
  seconds: z.number(),
});

export const reportSchema = z
  .object({
    version: z.literal(1),
    started_at: z.string(),
    environment: z.string().optional(),
    sides: bothSides(z.string()),
    tables: z.array(table),
  })
  .meta({ title: 'driftscope report' });

export type Report = z.infer<typeof reportSchema>;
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
export type Segment = z.infer<typeof segment>;
export type WaiverResult = z.infer<typeof waiver>;
