import type { CauseFacts } from '../../../model/causes.ts';
import type { Rule } from '../../../model/rule.ts';
import { adviceOn, type KnownEngines } from '../../../queries/corners/advice.ts';
import { type Corner, cornersCausing } from '../../../queries/corners/catalogue.ts';
import { wordsOf } from '../../keys/guess/names.ts';
import { formPatterns } from './form-patterns.ts';
import { loadTimePattern } from './load-time.ts';
import { nullPatterns } from './null-patterns.ts';
import { numberPatterns } from './number-patterns.ts';
import type { ColumnContext, Pair, Pattern } from './pattern.ts';
import { relabelPatterns } from './relabel-patterns.ts';
import { textPatterns } from './text-patterns.ts';
import { timePatterns } from './time-patterns.ts';

/** Of two patterns that explain the same rows, the earlier wins. */
const PATTERNS: readonly Pattern[] = [
  loadTimePattern,
  ...formPatterns,
  ...nullPatterns,
  ...numberPatterns,
  ...timePatterns,
  ...textPatterns,
  ...relabelPatterns,
];

/** Random differences meet some pattern in about one row of ten. */
const LEAST_SHARE = 0.25;
const MOST_PAIRS = 1500;

export type CauseOptions = { readonly sampled: boolean; readonly engines?: KnownEngines };

/** Picks the pattern that explains the most rows, sets those rows aside, and goes on with the rest. */
export function columnCauses(column: ColumnContext, all: readonly Pair[], options: CauseOptions): CauseFacts[] {
  const { kind } = column.rule;
  const pairs = all.slice(0, MOST_PAIRS);
  const patterns = PATTERNS.filter(({ appliesTo }) => appliesTo === 'any' || appliesTo.includes(kind));

  function bestOf(among: readonly Pattern[], rest: readonly Pair[]) {
    return among
      .filter(({ conclusive }) => conclusive || rest.length >= LEAST_SHARE * pairs.length)
      .flatMap((pattern) =>
        pattern.fits(rest, column).map((fit) => ({ pattern, fit, rows: rest.filter(fit.explains).length })),
      )
      .filter(
        ({ pattern, rows }) =>
          rows >= pattern.leastRows && (pattern.conclusive || beyondChance(rows, rest.length, pairs.length)),
      )
      .sort((a, b) => b.rows - a.rows)[0];
  }

  const causes: CauseFacts[] = [];
  const [usual, lastResorts] = [
    patterns.filter((each) => !each.lastResort),
    patterns.filter((each) => each.lastResort),
  ];
  for (let rest = pairs; rest.length > 0; ) {
    const best = bestOf(usual, rest) ?? bestOf(lastResorts, rest);
    if (!best) break;
    const { pattern, fit, rows } = best;
    const share = rows / pairs.length;
    causes.push({
      kind: pattern.kind,
      share,
      ...fit.match,
      corner: fit.ownMaking ? undefined : usualCorner(pattern, column, options.engines),
      ...((options.sampled || pairs.length < all.length) && { sampled: true }),
    });
    rest = rest.filter((pair) => !fit.explains(pair));
  }
  return causes.sort((a, b) => b.share - a.share);
}

/** Among a few rows, one or two meet a pattern by luck; there it must explain all that are left. */
function beyondChance(rows: number, left: number, total: number): boolean {
  return rows >= LEAST_SHARE * total && (rows === left || rows >= 0.12 * total + 3 * Math.sqrt(0.12 * total) + 2);
}

const CORNER_GROUPS: Partial<Record<Rule['kind'], readonly Corner['group'][]>> = {
  number: ['dates', 'division', 'casts', 'rounding', 'nulls'],
  time: ['dates'],
  text: ['strings'],
};

const SPAN_WORD =
  /^(days?|weeks?|months?|years?|hours?|age|dow|weekday|dayofweek|tenure|duration|elapsed|lag|datediff)$/;

/** The catalogue's usual culprit for a column of this kind, where it has one. */
function usualCorner(
  pattern: Pattern,
  { name, rule: { kind } }: ColumnContext,
  engines?: KnownEngines,
): CauseFacts['corner'] {
  const fromDates = kind === 'time' || wordsOf(name).some((word) => SPAN_WORD.test(word));
  const corners = cornersCausing(pattern.kind).filter(({ group }) => CORNER_GROUPS[kind]?.includes(group));
  const corner = corners.find(({ group }) => group !== 'dates' || fromDates);
  return corner && { id: corner.id, advice: adviceOn(corner, engines) };
}
