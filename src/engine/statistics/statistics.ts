import type { Statistics } from '../../model/result.ts';
import type { NumberRule, Rule } from '../../model/rule.ts';
import type { Side } from '../../model/sides.ts';
import { show, withoutSparePlaces } from '../../model/values.ts';
import { finiteCount, SHOWN_EXTREMES, type SideProfile } from './profile.ts';
import { decimalOf } from './sums.ts';
import type { Total, Totals } from './totals.ts';

/** Adding millions of doubles in another order moves the digits beyond these. */
const FLOAT_SUM_DIGITS = 14;
const SAMPLED_DIGITS = 6;

/** The figures are bare: `approximate` names those that are not exact. */
export function statisticsOf(rule: Rule, side: Side, profile: SideProfile, totals: Totals | undefined): Statistics {
  const nulls = profile.rows - Number(profile.present);
  if (rule.kind === 'number' && totals) return { ...numberStatistics(rule, side, profile, totals), nulls };
  const shown = (raw: string | undefined) => show(rule, side, raw ?? null);
  const distinct = String(distinctCount(profile));
  const ordered = rule.kind === 'text' || rule.kind === 'time' || rule.kind === 'boolean';
  return {
    ...(ordered && { min: shown(profile.min), max: shown(profile.max) }),
    nulls,
    distinct,
    approximate: profile.sampled ? ['distinct'] : [],
  };
}

/** The engines' estimators are rough for a few values, where a sample that keeps repeating itself is better. */
export function distinctCount({ sample, distinct, present }: SideProfile): number {
  const seen = sample.distinct;
  const estimate = Math.min(Number(distinct ?? 0), Number(present));
  return seen < 1000 && estimate < 1.4 * seen ? seen : Math.max(seen, estimate);
}

function numberStatistics(rule: NumberRule, side: Side, profile: SideProfile, totals: Totals) {
  const type = rule.types[side];
  const values = finiteCount(profile);
  const extremes = (list: readonly string[]) => list.slice(0, SHOWN_EXTREMES).map((raw) => show(rule, side, raw) ?? '');
  const [lowest, highest] = [extremes(profile.lowest), extremes(profile.highest)];
  const sumText = ({ sum }: Total) => {
    if (values === 0) return null;
    if (type.family === 'exact' && !profile.roughSums) return withoutSparePlaces(rule, side, sum.toFixed(type.scale));
    return String(Number(sum.toPrecision(FLOAT_SUM_DIGITS)));
  };
  return {
    sum: sumText(totals.whole[side]),
    trimmed_sum: sumText(totals.trimmed[side]),
    median: medianText(rule, side, profile),
    min: lowest[0] ?? null,
    max: highest[0] ?? null,
    non_finite: Number(profile.present) - values,
    quantiles: [...profile.sample.quantiles],
    lowest,
    highest,
    approximate: [
      ...(profile.roughSums ? ['sum'] : []),
      ...(profile.roughSums || totals.sampledTrim ? ['trimmed_sum'] : []),
      ...(profile.sampled ? ['median'] : []),
    ],
  };
}

function medianText(rule: NumberRule, side: Side, { sample, sampled }: SideProfile) {
  const type = rule.types[side];
  const [lowerMedian, upperMedian] = sample.middle;
  if (lowerMedian === undefined || upperMedian === undefined) return null;
  const median = decimalOf(lowerMedian, type).plus(decimalOf(upperMedian, type)).div(2);
  const text =
    type.family === 'float'
      ? String(median.toNumber())
      : withoutSparePlaces(rule, side, median.toFixed(Math.max(type.scale, median.decimalPlaces())));
  return sampled ? String(median.toSignificantDigits(SAMPLED_DIGITS)) : text;
}
