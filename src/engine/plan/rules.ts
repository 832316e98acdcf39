// Pairs a column's two sides under the user's rules.
import { durationMicros } from '../../model/column-rules.ts';
import { PLAIN_TEXT } from '../../model/column-type.ts';
import type { Rule, TextRule } from '../../model/rule.ts';
import { type Both, both, otherSide, SIDES } from '../../model/sides.ts';
import { type ColumnSpec, DEFAULT_TOLERANCE } from '../../model/spec.ts';
import { TEXT_FORMS, type TextForm } from '../../model/text-forms.ts';
import type { Dialect } from '../../queries/dialect.ts';
import { emptyAsNull } from '../../queries/text-forms.ts';
import { type Paired, pair, type SideColumn } from './pairing.ts';

function formsFor(rule: TextRule, { compare = [] }: ColumnSpec): TextForm[] {
  // A UUID has one form once it is read.
  if (rule.written || SIDES.every((side) => rule.types[side].family !== 'text')) return [];
  const forms: TextForm[] = TEXT_FORMS.filter((form) => compare.includes(form));
  if (!compare.includes('json') && !rule.forms?.includes('json')) return forms;
  return compare.includes('unordered') ? [...forms, 'json', 'unordered'] : [...forms, 'json'];
}

/** A rule reaches every part of a nested value that it suits. */
export function loosened(strict: Rule, settings: ColumnSpec): Rule {
  const { compare = [], absTolerance: gap } = settings;
  const { written } = strict;
  const rule = written && compare.includes('trimmed') ? { ...strict, written: { ...written, trimmed: true } } : strict;
  switch (rule.kind) {
    case 'number':
      return typeof gap === 'number' ? { ...rule, absolute: gap } : rule;
    case 'time':
      return typeof gap === 'string' ? { ...rule, absoluteMicros: durationMicros(gap) } : rule;
    case 'text': {
      const forms = formsFor(rule, settings);
      return forms.length ? { ...rule, forms } : rule;
    }
    case 'array':
      return { ...rule, element: loosened(rule.element, settings), unordered: compare.includes('unordered') };
    case 'map':
      return { ...rule, key: loosened(rule.key, settings), value: loosened(rule.value, settings) };
    case 'struct':
      return { ...rule, fields: rule.fields.map((field) => ({ ...field, rule: loosened(field.rule, settings) })) };
    default:
      return rule;
  }
}

function withEmptyAsNull(
  column: SideColumn,
  other: SideColumn,
  dialect: Dialect,
  { compare = [] }: ColumnSpec,
): SideColumn {
  if (!compare.includes('empty_is_null')) return column;
  const { sql, textSql, parsed } = column;
  const trimmed = compare.includes('trimmed');
  const forArray = other.parsed.family === 'array';
  return {
    ...column,
    sql: emptyAsNull(dialect, sql, parsed, trimmed, forArray ? ['[]'] : []),
    textSql: textSql && emptyAsNull(dialect, textSql, PLAIN_TEXT, trimmed, forArray ? ['[]', '{}'] : []),
  };
}

/** `undefined` when the two cannot be compared. `tableTolerance` applies where the column sets none. */
export function pairUnderRules(
  name: string,
  stored: Both<SideColumn>,
  dialects: Both<Dialect>,
  settings: ColumnSpec,
  tableTolerance = DEFAULT_TOLERANCE,
): Paired | undefined {
  const sides = both((side) => withEmptyAsNull(stored[side], stored[otherSide(side)], dialects[side], settings));
  const tolerance = { tolerance: settings.tolerance ?? tableTolerance, ownTolerance: settings.tolerance !== undefined };
  const paired = pair(name, sides, dialects, { ...tolerance, fractions: Boolean(settings.absTolerance) });
  return paired && { ...paired, column: { ...paired.column, rule: loosened(paired.column.rule, settings) } };
}
