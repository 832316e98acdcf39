// Decides how a column's two sides are held against each other, minding that a text file's types are only guesses.

import { type ColumnType, isInteger, isNumber } from '../../model/column-type.ts';
import type { ColumnNote } from '../../model/facts.ts';
import { type RuleOptions, ruleFor, TEXT_RULE } from '../../model/rule.ts';
import { type Both, both, otherSide, SIDES } from '../../model/sides.ts';
import type { Dialect } from '../../queries/dialect.ts';
import type { Column } from '../../queries/scan.ts';
import type { SourceColumn } from '../driver.ts';

export type SideColumn = SourceColumn & { readonly sql: string; readonly parsed: ColumnType };

export type Paired = { readonly column: Column; readonly notes: readonly ColumnNote[] };

const isGuessed = ({ textSql }: SideColumn) => textSql !== undefined;
const isContainer = ({ parsed }: SideColumn) => ['array', 'map', 'struct'].includes(parsed.family);

/** Text that always has milliseconds vouches for that precision against a declared one, but not against other text. */
function typeOf({ parsed }: SideColumn, bothGuessed: boolean): ColumnType {
  const widened = bothGuessed && parsed.family === 'timestamp';
  return widened ? { ...parsed, precision: Math.max(6, parsed.precision) } : parsed;
}

/** `undefined` when the two cannot be compared. */
export function pair(
  name: string,
  sides: Both<SideColumn>,
  dialects: Both<Dialect>,
  tolerance: Pick<RuleOptions, 'tolerance' | 'ownTolerance'>,
): Paired | undefined {
  const sql = both((side) => sides[side].sql);
  const guessed = SIDES.filter((side) => isGuessed(sides[side]));
  const types = both((side) => typeOf(sides[side], guessed.length === 2));
  const blank = SIDES.find((side) => sides[side].blank);

  const options = { ...tolerance, guessed: guessed.length > 0, sameEngine: dialects.old === dialects.new };
  const rule = ruleFor(types, options);
  if (rule) {
    const changed = JSON.stringify(types.old) !== JSON.stringify(types.new) && !blank;
    return { column: { name, rule, sql }, notes: changed ? ['type_changed'] : [] };
  }

  const filled = blank && sides[otherSide(blank)];
  if (blank && filled && options.sameEngine && isContainer(filled)) {
    const alike = ruleFor({ old: filled.parsed, new: filled.parsed }, options);
    return (
      alike && { column: { name, rule: alike, sql: { ...sql, [blank]: `CAST(NULL AS ${filled.type})` } }, notes: [] }
    );
  }
  if (guessed.length === 0 || SIDES.some((side) => isContainer(sides[side]))) return undefined;
  return { column: asWritten(name, sides, dialects), notes: blank ? [] : ['compared_as_text'] };
}

function asWritten(name: string, sides: Both<SideColumn>, dialects: Both<Dialect>): Column {
  // Against a declared VARCHAR, 1.10 and 1.1 are two values, however much they look like numbers.
  const numeric =
    SIDES.some((side) => isNumber(sides[side].parsed) && !isInteger(sides[side].parsed)) &&
    SIDES.every((side) => isNumber(sides[side].parsed) || isGuessed(sides[side]));
  const sql = both((side) => {
    const [{ textSql, sql }, other] = [sides[side], sides[otherSide(side)]];
    if (textSql === undefined || isGuessed(other)) return textSql ?? sql;
    return dialects[side].respelled?.(textSql, other.parsed) ?? textSql;
  });
  return { name, rule: { ...TEXT_RULE, numeric }, sql };
}
