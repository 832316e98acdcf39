// The library's options, checked by the config's own schemas, since JavaScript callers have no compiler.
import * as z from 'zod';
import { defaultsSchema, environmentSchema, sharedSettingsSchema, tableSchema } from '../config/schema.ts';
import { complaintsAbout, phraseIssue } from '../config/validation.ts';
import { Problem } from '../model/errors.ts';
import { isMoment, isUntil, MOMENT_HINT, UNTIL_HINT } from '../operations/dates.ts';
import type { CallOptions } from './types.ts';

const text = z.string().min(1, 'must not be empty');
const side = z.union([text, environmentSchema.shape.old], 'must be a path, or a connection as in driftscope.yml');
const moment = z.string().refine(isMoment, `must be ${MOMENT_HINT}`);

const call = {
  config: text.optional(),
  env: text.optional(),
  since: moment.optional(),
  until: z.string().refine(isUntil, `must be ${UNTIL_HINT}`).optional(),
  memory_limit: defaultsSchema.shape.memory_limit,
  signal: z.instanceof(AbortSignal, { error: 'must be an AbortSignal' }).optional(),
  onEvent: z.custom<CallOptions['onEvent']>((value) => typeof value === 'function', 'must be a function').optional(),
};

export const compareOptions = tableSchema.omit({ environments: true }).extend({
  ...call,
  old: side.optional(),
  new: side.optional(),
  table: text.optional(),
  key: tableSchema.shape.composite_key,
  rows: text.optional(),
});

export const runOptions = sharedSettingsSchema.extend({
  ...call,
  tables: z.array(text).min(1, 'must name a table').optional(),
  tiers: z.array(tableSchema.shape.tier.unwrap()).min(1, 'must name a tier').optional(),
  changed_since: text.optional(),
  failed: z.boolean().optional(),
  resume: z.boolean().optional(),
  concurrency: defaultsSchema.shape.concurrency,
});

export function checked<Schema extends z.ZodType>(schema: Schema, options: unknown): z.infer<Schema> {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new Problem('input', 'The options must be one object.');
  }
  const parsed = schema.safeParse(options, { error: phraseIssue, reportInput: true, jitless: true });
  if (parsed.success) return parsed.data;
  const complaints = complaintsAbout(parsed.error.issues, options);
  throw new Problem('input', complaints.map(({ message }) => message).join('\n'));
}
