import {
  type ColumnType,
  isInteger,
  isNumber,
  isTime,
  type NumberType,
  PLAIN_TEXT,
  type TimeType,
} from './column-type.ts';
import { type Both, both, otherSide, SIDES, type Side } from './sides.ts';
import { DEFAULT_TOLERANCE } from './spec.ts';
import type { TextForm } from './text-forms.ts';
import { FORGIVING_SCALE, readingType, type Written, writtenSide } from './written.ts';

type MayBeWritten = { readonly written?: Written };

export type NumberRule = MayBeWritten & {
  readonly kind: 'number';
  readonly types: Both<NumberType>;
  /** Both sides hold integers, which agree only when equal. */
  readonly whole: boolean;
  readonly tolerance: number;
  /** The scale of the coarsest DECIMAL of scale 6 or more: half of its last place is forgiven. */
  readonly places?: number;
  /** The most that the floor near zero can be: it is 1e-12 of the column's typical magnitude up to there. */
  readonly largestFloor: number;
  /** No gap of `MONEY` or more is noise, unless it is within this share of the value, which a type cannot hold. */
  readonly typeNoise: number;
  /** The user chose the tolerance for its size, so it forgives a gap of `MONEY` too. */
  readonly asWritten: boolean;
  /** The user forgives a gap of up to this much, between integers too. */
  readonly absolute?: number;
};
export type TimeRule = MayBeWritten & {
  readonly kind: 'time';
  readonly types: Both<TimeType>;
  readonly absoluteMicros?: number;
};
export type TextRule = MayBeWritten & {
  readonly kind: 'text';
  readonly types: Both<ColumnType>;
  /** Numbers that had to be read as text: `1.50` and `1.5` are the same. */
  readonly numeric?: boolean;
  readonly forms?: readonly TextForm[];
};

type OtherRule =
  | { readonly kind: 'boolean' }
  | { readonly kind: 'array'; readonly element: Rule; readonly unordered?: boolean }
  | { readonly kind: 'map'; readonly key: Rule; readonly value: Rule }
  | { readonly kind: 'struct'; readonly fields: readonly { readonly names: Both<string>; readonly rule: Rule }[] };

/** How the two sides of a column, or of a part of a nested one, are held against each other. */
export type Rule = NumberRule | TimeRule | TextRule | (MayBeWritten & OtherRule);

/** Half a cent. */
export const MONEY = 0.005;
const DOUBLE_NOISE = 1e-11;
const GUESSED_FLOOR = 1e-9;

export type RuleOptions = {
  readonly tolerance: number;
  /** The tolerance was set on the column itself. */
  readonly ownTolerance: boolean;
  /** A side's type was guessed from text. */
  readonly guessed: boolean;
  readonly sameEngine: boolean;
  /** A gap is allowed, so text between two integers or two midnights may agree with one. */
  readonly fractions?: boolean;
};

function numberRule(types: Both<NumberType>, { tolerance, ownTolerance, guessed }: RuleOptions): NumberRule {
  const sides = SIDES.map((side) => types[side]);
  const scales = sides.flatMap((type) => (type.family === 'exact' && type.scale >= FORGIVING_SCALE ? type.scale : []));
  const floats = sides.some(isInteger) ? [] : sides.filter((type) => type.family === 'float');
  const asWritten = tolerance > DEFAULT_TOLERANCE || (ownTolerance && tolerance > 0);
  // A guess must not buy a tolerance: one fraction among a million ids would otherwise blur them all.
  const strict = guessed && !asWritten && sides.some(isInteger);
  return {
    kind: 'number',
    types,
    whole: sides.every(isInteger),
    tolerance: strict ? 0 : tolerance,
    places: scales.length && tolerance > 0 ? Math.min(...scales) : undefined,
    largestFloor: tolerance === 0 ? 0 : strict ? GUESSED_FLOOR : Infinity,
    typeNoise: Math.max(0, ...floats.map(({ single }) => (single ? Infinity : DOUBLE_NOISE))),
    asWritten,
  };
}

/** Inside a nested value SQL can name nothing, so reading a time or a fraction outgrows what an engine compiles. */
const readsBriefly = (rule: Rule) =>
  rule.kind === 'number' ? rule.whole : rule.kind === 'boolean' || rule.kind === 'text';

function readingRule(types: Both<ColumnType>, side: Side, options: RuleOptions): Rule | undefined {
  const written = { stored: { [side]: types[side] } };
  const other = types[otherSide(side)];
  if (other.family === 'binary') return { kind: 'text', types, written };
  const read = readingType(other, options.fractions);
  const rule = read && ruleFor({ ...types, [side]: read }, options);
  return rule && { ...rule, written };
}

/** `undefined` when the types are not of one family, and neither can be read as the other. */
export function ruleFor(types: Both<ColumnType>, options: RuleOptions): Rule | undefined {
  const { old: a, new: b } = types;
  const written = writtenSide(types);
  if (written) return readingRule(types, written, options);
  const inner = (old: ColumnType, next: ColumnType) => {
    const rule = ruleFor({ old, new: next }, options);
    return rule?.written && !readsBriefly(rule) ? undefined : rule;
  };
  if (isNumber(a) && isNumber(b)) return numberRule({ old: a, new: b }, options);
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
  // Engines print times and intervals each in their own way, so their text compares only within one engine.
  if (a.family === 'other' && b.family === 'other') {
    return options.sameEngine && a.name === b.name ? { kind: 'text', types } : undefined;
  }
  if (a.family !== b.family) return undefined;
  if (a.family === 'boolean') return { kind: 'boolean' };
  const json = [a, b].some((type) => type.family === 'text' && type.json);
  return { kind: 'text', types, ...(json && { forms: ['json'] }) };
}

export const TEXT_RULE: TextRule = { kind: 'text', types: both(() => PLAIN_TEXT) };

export function isNested(rule: Rule): boolean {
  return rule.kind === 'array' || rule.kind === 'map' || rule.kind === 'struct';
}

/** Of an array whose order counts and that holds numbers on both sides: their rule. */
export function numberElement(rule: Rule): NumberRule | undefined {
  if (rule.kind !== 'array' || rule.unordered || rule.written) return undefined;
  return rule.element.kind === 'number' && !rule.element.written ? rule.element : undefined;
}

/** One side holds the nested value as text. */
export const isNestedText = (rule: Rule): boolean => isNested(rule) && rule.written !== undefined;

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

/** Whether this side, if it is text with three decimals, is coarser than the other. */
export function mayBeInMillis(rule: Rule, side: Side): boolean {
  const other = rule.kind === 'time' && dropsDigits(rule) ? rule.types[otherSide(side)] : undefined;
  return other?.family === 'timestamp' && other.precision > 3;
}

/** A number or a time that may be off by a gap of some size. */
export function allowsGap(rule: Rule): rule is NumberRule | TimeRule {
  if (rule.kind === 'time') return Boolean(rule.absoluteMicros);
  return rule.kind === 'number' && (!rule.whole || Boolean(rule.absolute));
}

/** Whether two values can agree though they are a little apart. */
export function forgivesGaps(rule: Rule): boolean {
  return someLeaf(rule, (leaf) => allowsGap(leaf) || dropsDigits(leaf));
}

const outrunsSql = (leaf: Rule) => leaf.kind === 'text' && (leaf.forms ?? []).some((form) => form !== 'trimmed');

/** Whether two values can agree though their checksums differ. */
export function forgives(rule: Rule): boolean {
  return isNestedText(rule) || forgivesGaps(rule) || someLeaf(rule, outrunsSql);
}

/** SQL can show that two values agree, but they must be read to show that they differ. */
export function needsReading(rule: Rule): boolean {
  return isNested(rule) ? forgives(rule) : outrunsSql(rule);
}
