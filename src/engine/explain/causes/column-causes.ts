import type { CauseFacts } from '../../../model/causes.ts';
import type { Rule } from '../../../model/rule.ts';
import { adviceOn, type KnownEngines } from '../../../queries/corners/advice.ts';
import { type Corner, cornersCausing } from '../../../queries/corners/catalogue.ts';
import { wordsOf } from '../../keys/guess/names.ts';
import { nullPatterns } from './null-patterns.ts';
import { numberPatterns } from './number-patterns.ts';
import type { Pair, Pattern } from './pattern.ts';
import { textPatterns } from './text-patterns.ts';
import { timePatterns } from './time-patterns.ts';

/** Of two patterns that explain the same rows, the earlier wins. */
const PATTERNS: readonly Pattern[] = [...nullPatterns, ...numberPatterns, ...timePatterns, ...textPatterns];

/** Random differences meet some pattern in about one row of ten. */
const LEAST_SHARE = 0.25;
const MOST_PAIRS = 1500;

export type CauseOptions = { readonly column: string; readonly sampled: boolean; readonly engines?: KnownEngines };

/** Picks the pattern that explains the most rows, sets those rows aside, and goes on with the rest. */
export function columnCauses(kind: Rule['kind'], all: readonly Pair[], options: CauseOptions): CauseFacts[] {
  const pairs = all.slice(0, MOST_PAIRS);
  const patterns = PATTERNS.filter(({ appliesTo }) => appliesTo === 'any' || appliesTo.includes(kind));
  const causes: CauseFacts[] = [];
  for (let rest = pairs; rest.length > 0 && rest.length >= LEAST_SHARE * pairs.length; ) {
    const candidates = patterns
      .flatMap((pattern) => pattern.fits(rest).map((fit) => ({ pattern, fit, rows: rest.filter(fit.explains).length })))
      .filter(({ pattern, rows }) => rows >= pattern.leastRows && beyondChance(rows, rest.length, pairs.length));
    const [best] = candidates.sort((a, b) => b.rows - a.rows);
    if (!best) break;
    const { pattern, fit, rows } = best;
    const share = rows / pairs.length;
    causes.push({
      kind: pattern.kind,
      share,
      ...fit.match,
      corner: fit.ownMaking ? undefined : usualCorner(pattern, kind, options),
      ...((options.sampled || pairs.length < all.length) && { sampled: true }),
    });
    rest = rest.filter((pair) => !fit.explains(pair));
  }
  return causes;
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
function usualCorner(pattern: Pattern, kind: Rule['kind'], { column, engines }: CauseOptions): CauseFacts['corner'] {
  const fromDates = kind === 'time' || wordsOf(column).some((word) => SPAN_WORD.test(word));
  const corners = cornersCausing(pattern.kind).filter(({ group }) => CORNER_GROUPS[kind]?.includes(group));
  const corner = corners.find(({ group }) => group !== 'dates' || fromDates);
  return corner && { id: corner.id, advice: adviceOn(corner, engines) };
}
