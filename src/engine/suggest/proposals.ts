// From what a comparison found in a column to the narrowest setting that could explain it.
import type { CauseFacts } from '../../model/causes.ts';
import type { RuleName } from '../../model/column-rules.ts';
import { type ColumnType, isInteger, isNumber, isTime } from '../../model/column-type.ts';
import type { ColumnFacts } from '../../model/facts.ts';
import { type Both, otherSide, SIDES } from '../../model/sides.ts';
import { type ChangeKind, type ColumnChange, isChangeOfForm } from '../../model/suggestion.ts';
import { loadTimeName } from '../explain/causes/load-time.ts';
import { wordsOf } from '../keys/guess/names.ts';

export type Candidate = { readonly change: ColumnChange; readonly kinds: readonly ChangeKind[] };
export type Types = Both<ColumnType | undefined>;

/** No factor, offset, time shift, lost value or remapped code is here: those are faults. */
const RULES: Partial<Record<CauseFacts['pattern'], readonly RuleName[]>> = {
  element_order: ['unordered'],
  json_spelling: ['json'],
  json_element_order: ['json', 'unordered'],
  rehashed_key: ['relabelled'],
  renumbered_key: ['relabelled'],
  whitespace: ['trimmed'],
  letter_case: ['caseless'],
  case_and_whitespace: ['trimmed', 'caseless'],
  unicode_form: ['unicode'],
  null_to_empty: ['empty_is_null'],
  empty_to_null: ['empty_is_null'],
};

const LOADER_COLUMN = /^_(airbyte|fivetran|sdc|dlt|ab_cdc|ab_source|hoodie|rescued)_/i;
const CENTS = 2;
/** Rounding that takes more than this part of a typical value is no change of form. */
const MOST_LOST = 0.05;
const SEQUENCE_WORD =
  /^(lat|lon|lng|coords?|coordinates|point|path|route|steps?|stages?|funnel|history|rank|ranked|ranking|top|sequence|ordered|sorted|vector|embedding)$/;

function typicalSize(quantiles: readonly number[] = []): number {
  const sizes = quantiles
    .filter(Boolean)
    .map(Math.abs)
    .sort((a, b) => a - b);
  return sizes[sizes.length >> 1] ?? 0;
}

/** Coordinates, vectors and paths, unlike sets of tags or ids. */
function orderMayCount(column: string, { old }: Types): boolean {
  const fractions = old?.family === 'array' && isNumber(old.element) && !isInteger(old.element);
  return fractions || wordsOf(column).some((word) => SEQUENCE_WORD.test(word));
}

const scaleOf = (type: ColumnType | undefined) =>
  type?.family === 'exact' ? type.scale : type?.family === 'float' ? Infinity : undefined;

/** Half of the last place of a DECIMAL that keeps fewer digits than the other side. */
function rounding(facts: ColumnFacts, types: Types): Candidate[] {
  const { name: column, plainCauses: causes } = facts;
  if (causes.some(({ pattern }) => pattern === 'truncated_number')) return [];
  return SIDES.flatMap((side) => {
    const [type, finer = 0] = [types[side], scaleOf(types[otherSide(side)])];
    if (type?.family !== 'exact' || type.machine || type.scale >= finer) return [];
    const change = { kind: 'abs_tolerance', column, gap: Number(`5e-${type.scale + 1}`) } as const;
    const isFine = type.scale >= CENTS && change.gap <= MOST_LOST * typicalSize(facts[otherSide(side)]?.quantiles);
    return { change, kinds: [isFine ? 'rounding' : 'coarse_rounding'] };
  });
}

function timeGap(cause: CauseFacts): string | undefined {
  if (cause.pattern === 'clock_jitter') return `${cause.parameters?.seconds}s`;
  if (cause.pattern === 'truncated_time') return { millisecond: '1ms', second: '1s' }[cause.parameters?.unit as string];
  if (cause.pattern === 'rounded_time')
    return { millisecond: '0.5ms', second: '0.5s' }[cause.parameters?.unit as string];
  return undefined;
}

function ignoring({ name: column, verdict, plainCauses: causes }: ColumnFacts, types: Types): Candidate[] {
  const change = { kind: 'ignore', column } as const;
  const isStamp = SIDES.some((side) => types[side] && isTime(types[side])) && loadTimeName(column) === 'certain';
  const isLoadTime = verdict === 'missing' ? isStamp : causes.some(({ pattern }) => pattern === 'load_time');
  if (isLoadTime) return [{ change, kinds: ['load_time'] }];
  return LOADER_COLUMN.test(column) && !/deleted/i.test(column) ? [{ change, kinds: ['loader_column'] }] : [];
}

/** Changes of form come first. Each is only a guess until a comparison has tried it. */
export function candidatesFor(facts: ColumnFacts, types: Types): Candidate[] {
  const { name: column, verdict, differing_rows, plainCauses: causes } = facts;
  if (verdict !== 'missing' && differing_rows === 0) return [];
  const ignored = ignoring(facts, types);
  if (ignored.length > 0 || verdict === 'missing') return ignored;
  const fromCauses = causes.flatMap((cause): Candidate[] => {
    const [rules, gap] = [RULES[cause.pattern], timeGap(cause)];
    if (gap) return [{ change: { kind: 'abs_tolerance', column, gap }, kinds: ['time_gap'] }];
    const kindOf = (rule: RuleName): ChangeKind => {
      if (cause.pattern === 'renumbered_key') return 'renumbered';
      return rule === 'unordered' && orderMayCount(column, types) ? 'ordered_array' : rule;
    };
    return rules ? [{ change: { kind: 'compare', column, rules }, kinds: rules.map(kindOf) }] : [];
  });
  return [...rounding(facts, types), ...fromCauses].sort((a, b) => +isChangeOfForm(b) - +isChangeOfForm(a));
}

/** The part of a column's differing rows that a change of form would explain. */
export function shareOfForm({ plainCauses: causes }: ColumnFacts): number {
  const forms = ['element_order', 'json_spelling', 'rounded_number', 'unicode_form'];
  return causes.reduce(
    (sum, { kind, pattern, share }) => sum + (forms.includes(kind) || forms.includes(pattern) ? share : 0),
    0,
  );
}
