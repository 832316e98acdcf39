// The validator's findings as sentences. They never quote a value, which may be a secret.
import * as z from 'zod';
import { nearestName } from './nearest.ts';
import type { SettingPath } from './source.ts';

type Complaint = { readonly setting: SettingPath; readonly message: string };

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'settings written as name: value',
  record: 'entries written as name: value',
};

/** Completes "tables.orders.tier …" where the schema has no wording of its own. */
export function phraseIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys':
      // Only here is the schema that refused the keys at hand, so its names travel in the message.
      return issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(' ') : '';
    case 'invalid_type': {
      const needsQuotes = issue.expected === 'string' && ['number', 'boolean'].includes(typeof issue.input);
      return `must be ${KINDS[issue.expected] ?? issue.expected}${needsQuotes ? ': put it in quotes' : ''}`;
    }
    case 'too_small':
      return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
    case 'too_big':
      return `must be ${issue.inclusive ? 'at most' : 'below'} ${issue.maximum}`;
    case 'invalid_value':
      return `must be one of ${issue.values.map((value) => JSON.stringify(value)).join(', ')}`;
    case 'invalid_key':
      return 'is not a valid name here';
    default:
      return undefined;
  }
}

function unknownSetting(parent: SettingPath, key: string, known: readonly string[]): Complaint {
  const place = parent.length > 0 ? ` in ${parent.join('.')}` : '';
  const message = `Unknown setting "${key}"${place}. The nearest known one is "${nearestName(key, known)}".`;
  return { setting: [...parent, key], message };
}

function valueAt(root: unknown, setting: SettingPath): unknown {
  return setting.reduce((value, step) => (value as Record<PropertyKey, unknown> | undefined)?.[step], root);
}

function complain(issue: z.core.$ZodIssue, root: unknown, parent: SettingPath = []): Complaint[] {
  const setting = [...parent, ...issue.path];
  const name = setting.join('.') || 'The file';
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.slice(0, 100).map((key) => unknownSetting(setting, key, issue.message.split(' ')));
  }
  if (issue.code === 'invalid_union') {
    const inside = issue.errors.flat().filter(({ code, path }) => code === 'unrecognized_keys' || path.length > 0);
    if (inside.length > 0) return inside.flatMap((each) => complain(each, root, setting));
  }
  if (valueAt(root, setting) !== undefined) return [{ setting, message: `${name} ${issue.message}.` }];
  if (name === 'version') return [{ setting, message: 'version is missing. Start the file with "version: 1".' }];
  return [{ setting, message: `${name} is missing. It ${issue.message}.` }];
}

/** Unknown settings come first: a misspelt name is often why another is missing. */
export function complaintsAbout(issues: readonly z.core.$ZodIssue[], root: unknown): Complaint[] {
  const unknown = (issue: z.core.$ZodIssue) => Number(issue.code === 'unrecognized_keys');
  return issues.toSorted((a, b) => unknown(b) - unknown(a)).flatMap((issue) => complain(issue, root));
}
