import { type Both, both, SIDES } from '../model/sides.ts';
import { type ColumnType, isInteger, isNumber, isTime, type NumberType, type TimeType } from './column-type.ts';

export type NumberRule = {
  readonly kind: 'number';
  readonly types: Both<NumberType>;
  /** Both sides hold integers, which agree only when equal. */
  readonly whole: boolean;
  readonly tolerance: number;
  /** The scale of the coarsest DECIMAL of scale 6 or more: half of its last place is forgiven. */
  readonly places?: number;
  /** One side is integers and a type was guessed, so a fraction on the other side is a difference at any size. */
  readonly strict?: boolean;
};
export type TimeRule = { readonly kind: 'time'; readonly types: Both<TimeType> };
export type TextRule = {
  readonly kind: 'text';
  readonly types: Both<ColumnType>;
  /** Numbers that had to be read as text: `1.50` and `1.5` are the same. */
  readonly numeric?: boolean;
};

/** How the two sides of a column, or of a part of a nested one, are held against each other. */
export type Rule =
  | NumberRule
  | TimeRule
  | TextRule
  | { readonly kind: 'boolean' }
  | { readonly kind: 'array'; readonly element: Rule }
  | { readonly kind: 'map'; readonly key: Rule; readonly value: Rule }
  | { readonly kind: 'struct'; readonly fields: readonly { readonly names: Both<string>; readonly rule: Rule }[] };

const FORGIVING_SCALE = 6;

export type RuleOptions = { readonly tolerance: number; readonly sameEngine: boolean; readonly strict?: boolean };

/** `undefined` when the types are not of one family. */
export function ruleFor(types: Both<ColumnType>, options: RuleOptions): Rule | undefined {
  const { old: a, new: b } = types;
  const inner = (old: ColumnType, next: ColumnType) => ruleFor({ old, new: next }, options);
  if (isNumber(a) && isNumber(b)) {
    const scales = [a, b].flatMap((type) =>
      type.family === 'exact' && type.scale >= FORGIVING_SCALE ? type.scale : [],
    );
    const places = scales.length ? Math.min(...scales) : undefined;
    const strict = options.strict && (isInteger(a) || isInteger(b));
    const tolerance = strict ? 0 : options.tolerance;
    const whole = isInteger(a) && isInteger(b);
    return { kind: 'number', types: { old: a, new: b }, whole, tolerance, places, strict };
  }
  if (isTime(a) && isTime(b)) return { kind: 'time', types: { old: a, new: b } };
  if (a.family === 'array' && b.family === 'array') {
    const element = inner(a.element, b.element);
    return element && { kind: 'array', element };
  }
  if (a.family === 'map' && b.family === 'map') {
    const key = inner(a.key, b.key);
    const value = inner(a.value, b.value);
    return key && value && { kind: 'map', key, value };
  }
  if (a.family === 'struct' && b.family === 'struct') {
    const fields = a.fields.flatMap((field) => {
      const twin = b.fields.find(({ name }) => name.toLowerCase() === field.name.toLowerCase());
      const rule = twin && inner(field.type, twin.type);
      return rule ? [{ names: { old: field.name, new: twin.name }, rule }] : [];
    });
    return fields.length === Math.max(a.fields.length, b.fields.length) ? { kind: 'struct', fields } : undefined;
  }
  // Engines print times, intervals and JSON each in their own way, so their text compares only within one engine.
  if (a.family === 'other' && b.family === 'other') {
    return options.sameEngine && a.name === b.name ? { kind: 'text', types } : undefined;
  }
  if (a.family !== b.family) return undefined;
  return a.family === 'boolean' ? { kind: 'boolean' } : { kind: 'text', types };
}

export const TEXT_RULE: TextRule = { kind: 'text', types: both(() => ({ family: 'text', padded: false })) };

export function isNested(rule: Rule): boolean {
  return rule.kind === 'array' || rule.kind === 'map' || rule.kind === 'struct';
}

export function hasFloat(rule: NumberRule): boolean {
  return SIDES.some((side) => rule.types[side].family === 'float');
}

export function someLeaf(rule: Rule, test: (leaf: Rule) => boolean): boolean {
  if (rule.kind === 'array') return someLeaf(rule.element, test);
  if (rule.kind === 'map') return someLeaf(rule.key, test) || someLeaf(rule.value, test);
  if (rule.kind === 'struct') return rule.fields.some((field) => someLeaf(field.rule, test));
  return test(rule);
}

/** Whether one side keeps more digits of a second than the other, which may have rounded or cut them. */
export function dropsDigits(rule: Rule): boolean {
  if (rule.kind !== 'time') return false;
  const { old: a, new: b } = rule.types;
  return a.family === 'timestamp' && b.family === 'timestamp' && a.precision !== b.precision;
}

/** Whether two values can agree without being equal. */
export function forgives(rule: Rule): boolean {
  return someLeaf(rule, (leaf) => (leaf.kind === 'number' && !leaf.whole) || dropsDigits(leaf));
}
