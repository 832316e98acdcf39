// The figures of the main pass, for rows that are held.
import { ascending } from '../../model/agreement.ts';
import { isNested } from '../../model/rule.ts';
import type { Side } from '../../model/sides.ts';
import { asWritten, IN_MILLIS } from '../../model/written.ts';
import type { Column } from '../../queries/scan.ts';
import { LONGEST_TEXT, type Profile } from '../../queries/statements/profile.ts';
import type { Fetched } from '../rows/fetch-rows.ts';
import { isFiniteText, sumOfValues } from '../statistics/sums.ts';

/** The values that are not NULL, and those of them that read as the column's type. */
function valuesOf({ rows, columns }: Fetched, column: Column, side: Side) {
  const index = columns.indexOf(column);
  const present: string[] = [];
  for (const ofKey of rows.values()) {
    for (const { [index]: raw = null } of ofKey[side]) if (raw !== null) present.push(raw);
  }
  return { present, typed: present.filter((raw) => asWritten(column.rule, side, raw) === undefined) };
}

export const finiteValues = (held: Fetched, column: Column, side: Side): string[] =>
  valuesOf(held, column, side).typed.filter(isFiniteText);

/** In the engines' order: texts by their bytes, and times and booleans as integers. */
function endsOf({ rule }: Column, typed: readonly string[]): Pick<Profile, 'min' | 'max'> {
  if (isNested(rule) || typed.length === 0) return {};
  const distinct = [...new Set(typed)];
  const sorted =
    rule.kind === 'text'
      ? distinct.map((text) => Buffer.from(text)).sort(Buffer.compare)
      : distinct.map((raw) => BigInt(raw.replace(IN_MILLIS, ''))).sort(ascending);
  const [min, max] = [sorted[0], sorted.at(-1)].map((end) => [...String(end)].slice(0, LONGEST_TEXT).join(''));
  return { min, max };
}

export function heldProfile(held: Fetched, column: Column, side: Side): Profile {
  const { present, typed } = valuesOf(held, column, side);
  const base = { present: String(present.length), lowest: [], highest: [] };
  if (column.rule.kind !== 'number') return { ...base, ...endsOf(column, typed), sample: () => present };
  const finite = typed.filter(isFiniteText);
  const { sum, absolute } = sumOfValues(finite, column.rule.types[side]);
  return { ...base, finite: String(finite.length), sum, absoluteSum: String(absolute), sample: () => finite };
}
