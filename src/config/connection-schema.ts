import * as z from 'zod';
import type { Adapter } from '../adapters/adapter.ts';
import { ADAPTERS, CONNECTION_TYPES, type Connection } from '../adapters/registry.ts';
import { values } from '../adapters/setting-values.ts';
import type { Setting } from '../adapters/settings.ts';

function settingSchema({ kind, value, required, description }: Setting): z.ZodType {
  const given = kind === 'secret' ? values.secret : (value?.(values) ?? values.text);
  return (required ? given : given.optional()).describe(description);
}

function adapterSchema({ type, settings }: Adapter<Connection>): z.ZodObject {
  const shape = Object.entries(settings).map(([name, setting]) => [name, settingSchema(setting)]);
  return z.strictObject({ type: z.literal(type), ...Object.fromEntries(shape) });
}

// The compiler cannot follow the loops above, but `Connection` comes from the same declarations.
export const connectionSchema = z.discriminatedUnion(
  'type',
  ADAPTERS.map(adapterSchema) as [z.ZodObject],
  `must be ${CONNECTION_TYPES.slice(0, -1).join(', ')} or ${CONNECTION_TYPES.at(-1)}`,
) as z.ZodType as z.ZodType<Connection>;
