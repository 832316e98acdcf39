import { Decimal } from '../../model/decimal.ts';
import { type Figure, readFigure, writeFigure } from '../../model/figure.ts';
import { formatCount, formatGap } from '../../model/format.ts';
import type { ColumnResult, Statistics } from '../../model/result.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';

export type StatisticRow = {
  readonly label: string;
  /** Whole and unescaped: show them with `pairText`. */
  readonly values: Both<string | null>;
  /** `=`, a share such as `+2.1%`, a count such as `-3`, or `differs` where the gap has no size. */
  readonly gap: string;
  readonly differs: boolean;
};

type Gap = Pick<StatisticRow, 'gap' | 'differs'>;
type Values = StatisticRow['values'];

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
const EQUAL: Gap = { gap: '=', differs: false };
const UNSIZED: Gap = { gap: 'differs', differs: true };

const textGap = (values: Values) => (values.old === values.new ? EQUAL : UNSIZED);

/** New less old as a part of old, if it is one. */
function shareBetween({ old: before, new: after }: Both<Figure>): number | undefined {
  if (!NUMBER.test(before.digits) || !NUMBER.test(after.digits)) return undefined;
  const difference = new Decimal(after.digits).minus(before.digits);
  const share = difference.isZero() ? 0 : difference.div(Decimal.abs(before.digits)).toNumber();
  return Number.isFinite(share) ? share : undefined;
}

/** `measured` is the engine's gap for a total, which is a part of the sum of absolute values. */
function numberGap(values: Values, measured?: number): Gap {
  const figures = both((side) => readFigure(values[side] ?? ''));
  const share = measured ?? shareBetween(figures);
  if (share === undefined) return textGap(values);
  // Two approximate figures that match do not show that the true ones are equal.
  const approximate = figures.old.approximate || figures.new.approximate;
  if (share === 0 && !approximate) return EQUAL;
  return { gap: writeFigure(formatGap(share), approximate), differs: share !== 0 };
}

function countGap(difference: number): Gap {
  return difference === 0 ? EQUAL : { gap: `${difference > 0 ? '+' : ''}${formatCount(difference)}`, differs: true };
}

/** The statistics that a column has, old beside new. There are none unless it was compared. */
export function statisticRows({ old: before, new: after, sum_gap, trimmed_gap }: ColumnResult): StatisticRow[] {
  if (!before || !after) return [];
  const sides: Both<Statistics> = { old: before, new: after };
  const has = (field: keyof Statistics) => SIDES.some((side) => sides[side][field] !== undefined);
  const figure = (
    label: string,
    field: 'sum' | 'trimmed_sum' | 'median' | 'min' | 'max' | 'distinct',
    gapOf: (values: Values) => Gap,
  ) => {
    const values = both((side) => sides[side][field] ?? null);
    return has(field) ? [{ label, values, ...gapOf(values) }] : [];
  };
  const count = (label: string, field: 'nulls' | 'non_finite') => {
    const counts = both((side) => sides[side][field] ?? 0);
    const values = both((side) => formatCount(counts[side]));
    return has(field) ? [{ label, values, ...countGap(counts.new - counts.old) }] : [];
  };
  const extremeGap = has('sum') ? numberGap : textGap;
  return [
    ...figure('sum', 'sum', (values) => numberGap(values, sum_gap)),
    ...figure('trimmed sum', 'trimmed_sum', (values) => numberGap(values, trimmed_gap)),
    ...figure('median', 'median', numberGap),
    ...figure('min', 'min', extremeGap),
    ...figure('max', 'max', extremeGap),
    ...figure('distinct', 'distinct', numberGap),
    ...count('nulls', 'nulls'),
    ...count('non-finite', 'non_finite'),
  ];
}
