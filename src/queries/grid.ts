// A checksum knows only "same" and "different". To let it forgive what the rules forgive, values are first moved to a
// grid whose cells are no wider than the tolerance: two values in one cell agree, and two in different cells are a
// lead that is fetched and judged.
import { otherSide, SIDES } from '../model/sides.ts';
import { type ExactType, ticksPerDay } from './column-type.ts';
import { type Canonical, type Hashing, roundToBits } from './hashing.ts';
import { dropsDigits, hasFloat, type NumberRule, type Rule, someLeaf, type TimeRule } from './rule.ts';
import { type Bind, inline } from './select.ts';
import { asBigint, asDouble, double, floorDivide } from './sql.ts';
import { nestedText, type OnSide, plainValue, withoutTrailingZeros } from './values.ts';

export type Grid = {
  /** 0: as fine as the two types allow. 1: the tolerance. An odd number above: that many times the tolerance. */
  readonly coarseness: number;
  /** Whether the coarser side is taken to have cut timestamps, rather than rounded them. */
  readonly cut: boolean;
  /** An absolute difference that is forgiven near zero. */
  readonly floor: number;
};

export const FINEST_GRID: Grid = { coarseness: 0, cut: false, floor: 0 };

/** A second candidate covers timestamps, since nothing tells whether they were rounded or cut. */
export function withCutVariant(rules: readonly Rule[], grid: Grid): Grid[] {
  return rules.some((rule) => someLeaf(rule, dropsDigits)) ? [grid, { ...grid, cut: true }] : [grid];
}

/** Floats start at the tolerance, because two engines seldom agree on their last bits. */
export function startingGrids(rule: Rule): Grid[] {
  return withCutVariant([rule], { ...FINEST_GRID, coarseness: rule.kind === 'number' && hasFloat(rule) ? 1 : 0 });
}

type Context = OnSide & { readonly hashing: Hashing; readonly bind: Bind };

export function canonical(on: Context, rule: Rule, stored: string, grid: Grid): Canonical {
  const plain = () => on.bind(plainValue(on, rule, stored));
  switch (rule.kind) {
    case 'number':
      return rule.whole || (!hasFloat(rule) && grid.coarseness === 0)
        ? exactNumber(on, rule, plain())
        : { as: 'double', sql: snappedNumber(on, rule, on.bind(asDouble(stored)), grid) };
    case 'time':
      return { as: 'bigint', sql: commonTicks(on, rule, plain(), grid) };
    case 'boolean':
      return { as: 'bigint', sql: on.bind(asBigint(plain())) };
    case 'text':
      return { as: 'text', sql: plain() };
    default: {
      const leafText = (leaf: Rule, sql: string) =>
        on.hashing.asText(canonical({ ...on, bind: inline }, leaf, sql, grid), inline);
      return { as: 'text', sql: on.bind(nestedText(on, rule, stored, leafText)) };
    }
  }
}

/** An integer whose sum differs between the sides if the starting grid hid something; none if it hides nothing. */
export function hiddenByGrid(on: Context, rule: Rule, stored: string): string | undefined {
  const flag = (condition: string) => `CASE WHEN ${condition} THEN 1 ELSE 0 END`;
  if (rule.kind === 'time' && dropsDigits(rule)) {
    return flag(`${on.bind(plainValue(on, rule, stored))} % ${ticksPerCommonTick(on, rule)} <> 0`);
  }
  if (rule.kind !== 'number' || rule.whole) return undefined;
  if (hasFloat(rule)) return on.hashing.lastBits(on.bind(asDouble(stored)), on.bind);
  const { places } = rule;
  if (places === undefined || exactTypes(rule).every(({ scale }) => scale <= places)) return undefined;
  const common = exactNumber(on, rule, stored);
  return common.as === 'decimal' ? flag(`${common.sql} <> ${stored}`) : undefined;
}

function exactTypes(rule: NumberRule): ExactType[] {
  return SIDES.map((side) => rule.types[side]).filter((type) => type.family === 'exact');
}

function exactNumber({ dialect, bind }: Context, rule: NumberRule, value: string): Canonical {
  const types = exactTypes(rule);
  if (types.every((type) => type.machine || (type.scale === 0 && type.precision <= 18))) {
    return { as: 'bigint', sql: bind(asBigint(value)) };
  }
  const scale = rule.places ?? Math.max(...types.map((type) => type.scale));
  // Rounding can carry into one more digit, and DuckDB prints no zero before the point unless there is room for it.
  const digits = types.map((type) => Math.max(1, type.precision - type.scale + (type.scale > scale ? 1 : 0)));
  const precision = Math.max(...digits) + scale;
  if (precision <= 38) {
    return { as: 'decimal', sql: bind(`CAST(${value} AS DECIMAL(${precision}, ${scale}))`), precision, scale };
  }
  return { as: 'text', sql: bind(withoutTrailingZeros(dialect, dialect.text(value))) };
}

const SINGLE_BITS = 24;
const MOST_BITS = 48;
/** Keeps round numbers, which real data is full of, off the borders between cells. */
const SKEW = Math.PI / 4;

function snappedNumber({ dialect, bind }: Context, rule: NumberRule, value: string, grid: Grid): string {
  const times = Math.max(1, grid.coarseness);
  let snapped = value;

  const anySingle = SIDES.map((side) => rule.types[side]).some((type) => type.family === 'float' && type.single);
  if (anySingle && rule.tolerance >= 2 ** (3 - SINGLE_BITS)) snapped = roundToBits(snapped, SINGLE_BITS, bind);

  const cellsPerUnit = Math.min(rule.places === undefined ? Infinity : 10 ** rule.places, 2 / grid.floor) / times;
  if (cellsPerUnit < 1e40) snapped = bind(dialect.round(`${snapped} * ${double(cellsPerUnit)}`));

  // Half the tolerance, which leaves room for the steps above.
  const bits = Math.max(2, Math.ceil(2 - Math.log2(rule.tolerance * times)));
  if (grid.coarseness > 0 && bits <= MOST_BITS) snapped = roundToBits(bind(`${snapped} * ${double(SKEW)}`), bits, bind);

  return snapped === value ? value : bind(`CASE WHEN abs(${value}) < 1e250 THEN ${snapped} ELSE ${value} END`);
}

function ticksPerCommonTick({ side }: OnSide, rule: TimeRule): bigint {
  const ratio = ticksPerDay(rule.types[side]) / ticksPerDay(rule.types[otherSide(side)]);
  return ratio > 1n ? ratio : 1n;
}

function commonTicks(on: Context, rule: TimeRule, ticks: string, grid: Grid): string {
  const { dialect, side, bind } = on;
  if (!dropsDigits(rule)) {
    // A date is midnight in the other side's ticks.
    const factor = ticksPerCommonTick({ dialect, side: otherSide(side) }, rule);
    return factor === 1n ? ticks : bind(`${ticks} * ${factor}`);
  }
  const unit = ticksPerCommonTick(on, rule);
  const divisor = unit * BigInt(Math.max(1, grid.coarseness));
  if (divisor === 1n) return ticks;
  const shifted = bind(`${ticks} + ${grid.cut ? 0n : unit / 2n}`);
  return bind(floorDivide(dialect, shifted, divisor));
}
