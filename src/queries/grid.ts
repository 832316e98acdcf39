// A checksum knows only "same" and "different". To let it forgive what the rules forgive, values are first moved to a
// grid whose cells are no wider than the tolerance: two values in one cell agree, and two in different cells are a
// lead that is fetched and judged.
import { otherSide, SIDES, type Side } from '../model/sides.ts';
import { type ExactType, INFINITE_TICKS, ticksPerDay } from './column-type.ts';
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

const TOLERANT_GRID: Grid = { ...FINEST_GRID, coarseness: 1 };

/**
 * The grids of the main pass, finest first. Two engines seldom agree on a float's last bits, so floats get a second
 * checksum at the tolerance. One stored as a DECIMAL nearly always matches on the finest, and gets the second only
 * where another scan would cost money.
 */
export function passGrids(rule: Rule, remote: boolean): Grid[] {
  const tolerant = rule.kind === 'number' && hasFloat(rule) && (remote || !fitsBigint(rule));
  return tolerant ? [FINEST_GRID, TOLERANT_GRID] : withCutVariant([rule], FINEST_GRID);
}

/** The grids on which to search for the rows behind checksums that differ: the coarsest that were tried. */
export function searchGrids(rule: Rule, remote: boolean): Grid[] {
  const grids = passGrids(rule, remote);
  return grids.includes(TOLERANT_GRID) ? [TOLERANT_GRID] : grids;
}

/** A float against a DECIMAL whose last place is forgiven and whose digits fit in a BIGINT. */
function fitsBigint(rule: NumberRule): boolean {
  return hasFloat(rule) && rule.places !== undefined && exactTypes(rule).every(({ precision }) => precision <= 18);
}

function narrowsToSingle(rule: NumberRule): boolean {
  const types = SIDES.map((side) => rule.types[side]);
  return (
    rule.tolerance >= 2 ** (3 - SINGLE_BITS) &&
    types.every((type) => type.family === 'float') &&
    types.filter((type) => type.single).length === 1
  );
}

/** Whether the finest grid keeps all of this side's values apart, so that a match on it tells what they are. */
export function isOnFinestGrid(rule: Rule, side: Side): boolean {
  if (rule.kind === 'time') return ticksPerDay(rule.types.old) === ticksPerDay(rule.types.new);
  if (rule.kind !== 'number') return true;
  const type = rule.types[side];
  if (type.family === 'float') return rule.places === undefined && (type.single || !narrowsToSingle(rule));
  return hasFloat(rule) ? fitsBigint(rule) : type.scale <= (rule.places ?? type.scale);
}

type Context = OnSide & { readonly hashing: Hashing; readonly bind: Bind };

export function canonical(on: Context, rule: Rule, stored: string, grid: Grid): Canonical {
  const plain = () => on.bind(plainValue(on, rule, stored));
  switch (rule.kind) {
    case 'number':
      if (rule.whole || (!hasFloat(rule) && grid.coarseness === 0)) return exactNumber(on, rule, plain());
      if (fitsBigint(rule) && grid.coarseness === 0 && isOnFinestGrid(rule, on.side))
        return narrowDecimal(on, plain(), rule.places ?? 0);
      return snappedNumber(on, rule, on.bind(asDouble(stored)), grid);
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

/** A number that is not zero in a row whose value the finest grid changes; none if it changes no value on this side. */
export function hiddenByGrid(on: Context, rule: Rule, stored: string): string | undefined {
  const flag = (condition: string) => `CASE WHEN ${condition} THEN 1 ELSE 0 END`;
  if (rule.kind === 'time' && dropsDigits(rule)) {
    return flag(`${on.bind(plainValue(on, rule, stored))} % ${ticksPerCommonTick(on, rule)} <> 0`);
  }
  if (rule.kind !== 'number' || isOnFinestGrid(rule, on.side)) return undefined;
  if (rule.types[on.side].family === 'exact') {
    const common = hasFloat(rule) ? undefined : exactNumber(on, rule, stored);
    return common?.as === 'decimal' ? flag(`${common.sql} <> ${stored}`) : undefined;
  }
  const value = on.bind(asDouble(stored));
  if (rule.places === undefined)
    return flag(`abs(${value}) < 1e250 AND ${roundToBits(value, SINGLE_BITS, on.bind)} <> ${value}`);
  const unit = double(10 ** rule.places);
  return `abs(${on.bind(on.dialect.round(`${value} * ${unit}`))} / ${unit} - ${value})`;
}

function narrowDecimal({ bind }: Context, value: string, scale: number): Canonical {
  return { as: 'decimal', sql: bind(`CAST(${value} AS DECIMAL(18, ${scale}))`), precision: 18, scale };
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

function snappedNumber({ dialect, bind }: Context, rule: NumberRule, value: string, grid: Grid): Canonical {
  const times = Math.max(1, grid.coarseness);
  let snapped = narrowsToSingle(rule) ? roundToBits(value, SINGLE_BITS, bind) : value;

  const cellsPerUnit = Math.min(rule.places === undefined ? Infinity : 10 ** rule.places, 2 / grid.floor) / times;
  if (cellsPerUnit < 1e40) snapped = bind(dialect.round(`${snapped} * ${double(cellsPerUnit)}`));
  const units = snapped;

  // Half the tolerance, which leaves room for the steps above.
  const bits = Math.max(2, Math.ceil(2 - Math.log2(rule.tolerance * times)));
  if (grid.coarseness > 0 && bits <= MOST_BITS) snapped = roundToBits(bind(`${snapped} * ${double(SKEW)}`), bits, bind);

  if (fitsBigint(rule)) {
    // No DECIMAL of 18 digits reaches the stand-in for what is too large or not finite.
    const otherwise = `WHEN ${value} IS NOT NULL THEN 9000000000000000000 END`;
    const whole =
      snapped === units
        ? `coalesce(TRY_CAST(${units} AS BIGINT), CASE ${otherwise})`
        : `CASE WHEN abs(${units}) <= 1e18 THEN ${asBigint(`floor(${snapped} * 4)`)} ${otherwise}`;
    return { as: 'bigint', sql: bind(whole) };
  }
  const guarded = `CASE WHEN abs(${value}) < 1e250 THEN ${snapped} ELSE ${value} END`;
  return { as: 'double', sql: snapped === value ? value : bind(guarded) };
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
    if (factor === 1n) return ticks;
    // Nanoseconds end in 2262. A later date, like 9999-12-31, gets a stand-in that meets no timestamp.
    const beyond = `${asBigint(`sign(${ticks})`)} * ${INFINITE_TICKS.timestamp} + ${ticks} % ${INFINITE_TICKS.date}`;
    return bind(`CASE WHEN abs(${ticks}) <= ${2n ** 63n / factor} THEN ${ticks} * ${factor} ELSE ${beyond} END`);
  }
  const unit = ticksPerCommonTick(on, rule);
  const divisor = unit * BigInt(Math.max(1, grid.coarseness));
  if (divisor === 1n) return ticks;
  const shifted = bind(`${ticks} + ${grid.cut ? 0n : unit / 2n}`);
  const common = floorDivide(dialect, shifted, divisor);
  return bind(`CASE WHEN abs(${ticks}) = ${INFINITE_TICKS.timestamp} THEN ${ticks} ELSE ${common} END`);
}
