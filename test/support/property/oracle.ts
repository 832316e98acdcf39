// The contract, read plainly and applied row by row. It shares no code with the engine.
import { Decimal, type Kind, microsOf, scaleOf } from './columns.ts';
import type { Pair, Row, Value } from './tables.ts';

const DEFAULT_TOLERANCE = 1e-6;
const TRIM = 0.0001;
const HALF_A_CENT = 0.005;

type Amount = InstanceType<typeof Decimal>;
type Tolerance = NonNullable<Pair['tolerance']>;

const isFiniteValue = (value: Value): value is string => value !== null && Number.isFinite(Number(value));
export const isFloat = (type: string) => type === 'DOUBLE' || type === 'FLOAT';
const isInteger = (type: string) => !isFloat(type) && scaleOf(type) === 0;

function fractionsAgree({ types }: Kind, tolerance: Tolerance, typical: Amount, texts: string[]): boolean {
  const againstInteger = types.some(isInteger);
  // A decimal and the float nearest to it are one number. An integer is held by a float with all its digits, or not.
  if (!againstInteger && types.some(isFloat) && Number(texts[0]) === Number(texts[1])) return true;
  const [a, b] = texts.map((text, side) => {
    const whole = againstInteger && isFloat(types[side] as string) && Number.isInteger(Number(text));
    return new Decimal(whole ? String(BigInt(Number(text))) : text);
  }) as [Amount, Amount];
  const gap = a.minus(b).abs();
  const larger = Decimal.max(a.abs(), b.abs());
  if (gap.isZero() || tolerance.value === 0) return gap.isZero();

  const tolerated = gap.lte(larger.times(tolerance.value));
  if (tolerated && (tolerance.own || tolerance.value > DEFAULT_TOLERANCE)) return true;
  const underFloor =
    gap.lte(typical.times(1e-12)) || types.some((type) => scaleOf(type) >= 6 && gap.lte(`5e-${scaleOf(type) + 1}`));
  const typeCannotHoldIt = types.includes('FLOAT') || (types.includes('DOUBLE') && gap.lte(larger.times(1e-11)));
  return (tolerated || underFloor) && (gap.lt(HALF_A_CENT) || (typeCannotHoldIt && !againstInteger));
}

function agrees(kind: Kind, tolerance: Tolerance, typical: Amount, old: Value, next: Value): boolean {
  if (old === null || next === null || kind.family === 'exact') return old === next;
  if (kind.family === 'integer') return BigInt(old) === BigInt(next);
  if (kind.family === 'time') {
    return [Math.floor, Math.round].some((shorten) => shorten(microsOf(next) / 1000) * 1000 === microsOf(old));
  }
  if (!isFiniteValue(old) || !isFiniteValue(next)) return old === next;
  return fractionsAgree(kind, tolerance, typical, [old, next]);
}

/** Whether every row of the shorter list can have a partner of its own (augmenting paths). */
function pairsUp(old: Row[], next: Row[], fits: (old: Row, next: Row) => boolean): boolean {
  const partners = new Map<Row, Row>();
  const place = (row: Row, tried: Set<Row>): boolean =>
    next.some((other) => {
      if (tried.has(other) || !fits(row, other)) return false;
      tried.add(other);
      const rival = partners.get(other);
      return (!rival || place(rival, tried)) && partners.set(other, row).size > 0;
    });
  return old.filter((row) => place(row, new Set())).length === Math.min(old.length, next.length);
}

const ascending = (values: Amount[]) => values.sort((a, b) => a.cmp(b));

/** `changed` holds the two values of each row that differs and has one partner. */
function totals(values: Amount[][], changed: Amount[][]) {
  const bounds = values.flatMap((side) => {
    const dropped = Math.ceil(TRIM * side.length);
    return side.length > 2 * dropped ? [side[dropped], side.at(-1 - dropped)] : [];
  }) as Amount[];
  const [low, high] = bounds.length ? [Decimal.min(...bounds), Decimal.max(...bounds)] : [-Infinity, Infinity];
  const inside = (value: Amount) => value.gte(low) && value.lte(high);
  const total = (sides: Amount[][]) => {
    const sums = sides.map((side) => Decimal.sum(0, ...side)) as [Amount, Amount];
    const [size = 0] = sides
      .map((side) => Decimal.sum(0, ...side.map((value) => value.abs())))
      .filter((sum) => sum.gt(0));
    const gapWithout = (left: Amount[][] = []) => {
      const moved = Decimal.sum(sums[1].minus(sums[0]), ...left.map(([a = 0, b = 0]) => new Decimal(a).minus(b)));
      return size ? moved.abs().div(size).toNumber() : 0;
    };
    return {
      sums,
      size: Decimal.max(...sides.map((side) => Decimal.sum(0, ...side.map((value) => value.abs())))),
      gapWithout,
    };
  };
  const whole = total(values);
  const trimmed = total(values.map((side) => side.filter(inside)));
  // A row that is an outlier on one side is one on the other too: 60 against 999999 is `tails`.
  const outliers = changed
    .filter((row) => !row.every(inside))
    .map((row) => row.map((value) => (inside(value) ? value : new Decimal(0))));
  return { whole, trimmed, gaps: [whole.gapWithout(), trimmed.gapWithout(), trimmed.gapWithout(outliers)] };
}

export function oracle(pair: Pair) {
  const tolerance = pair.tolerance ?? { value: DEFAULT_TOLERANCE, own: false };
  const groups = new Map<string, { old: Row[]; new: Row[] }>();
  for (const side of ['old', 'new'] as const) {
    for (const row of pair[side]) {
      const id = JSON.stringify(row.key);
      groups.set(id, groups.get(id) ?? { old: [], new: [] });
      groups.get(id)?.[side].push(row);
    }
  }
  const all = [...groups.values()];
  const shared = all.filter((group) => group.old.length && group.new.length);
  const sameRows = all.every((group) => group.old.length === group.new.length);

  const columns = pair.kinds.map((kind, index) => {
    const numeric = kind.family === 'integer' || kind.family === 'fraction';
    const amounts = (rows: Row[]) =>
      rows.flatMap(({ values: { [index]: value = null } }) =>
        numeric && isFiniteValue(value) ? new Decimal(value) : [],
      );
    const sizes = ascending(amounts(pair.old).flatMap((value) => (value.isZero() ? [] : value.abs())));
    const typical = sizes[(sizes.length - 1) >> 1] ?? new Decimal(0);
    const fits = (old: Row, next: Row) =>
      agrees(kind, tolerance, typical, old.values[index] as Value, next.values[index] as Value);
    const differing = shared.filter((group) => !pairsUp(group.old, group.new, fits));
    const changed = differing
      .filter((group) => group.old.length + group.new.length === 2)
      .map((group) => amounts([...group.old, ...group.new]))
      .filter((row) => row.length === 2);
    const sides = [pair.old, pair.new].map((rows) => ascending(amounts(rows)));
    return { fits, differing, totals: numeric ? totals(sides, changed) : undefined };
  });
  const unlike = shared.filter(
    (group) => !pairsUp(group.old, group.new, (old, next) => columns.every(({ fits }) => fits(old, next))),
  );
  return {
    status: sameRows && unlike.length === 0 ? (all.length ? 'PASS' : 'WARN') : 'FAIL',
    tolerance: tolerance.value,
    sameRows,
    /** Keys whose rows do not pair up as whole rows. */
    unlike,
    columns,
    key: {
      matched: shared.length,
      only_old: all.filter((group) => !group.new.length).length,
      only_new: all.filter((group) => !group.old.length).length,
      duplicates_old: pair.old.length - all.filter((group) => group.old.length).length,
      duplicates_new: pair.new.length - all.filter((group) => group.new.length).length,
    },
  };
}
