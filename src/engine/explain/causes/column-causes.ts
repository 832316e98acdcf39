// Picks the pattern that explains the most rows, sets those rows aside, and goes on with the rest.
import { constantPattern } from './constant-pattern.ts';
import { formPatterns } from './form-patterns.ts';
import { loadTimePattern } from './load-time.ts';
import { nullPatterns } from './null-patterns.ts';
import { numberPatterns } from './number-patterns.ts';
import { afterChange, explainedByTwo, isEcho, sharing } from './overlap.ts';
import { type ColumnContext, type Explained, type Fit, type Pair, type Pattern, unexplainedBy } from './pattern.ts';
import { relabelPatterns } from './relabel-patterns.ts';
import { textPatterns } from './text-patterns.ts';
import { timePatterns } from './time-patterns.ts';
import { weekdayPattern } from './weekday-pattern.ts';

/** Of two patterns that explain the same rows, the earlier wins. */
const PATTERNS: readonly Pattern[] = [
  loadTimePattern,
  ...formPatterns,
  ...nullPatterns,
  weekdayPattern,
  ...numberPatterns,
  ...timePatterns,
  ...textPatterns,
  constantPattern,
  ...relabelPatterns,
];

/** Random differences meet some pattern in about one row of ten. */
const LEAST_SHARE = 0.25;
const LEAST_STRIKING = 10;
const NEARLY_ALL = 0.95;
const MOST_CAUSES = 6;

type Candidate = Explained & { readonly pattern: Pattern };

/** Whether some rows have a slice to themselves `among` the rest. */
export type StandApart = (rows: readonly Pair[], among: readonly Pair[]) => boolean;

function patternsFor({ rule }: ColumnContext): Pattern[] {
  return PATTERNS.filter(({ appliesTo }) => appliesTo === 'any' || appliesTo.includes(rule.kind));
}

/** Most rows first. */
function candidates(
  patterns: readonly Pattern[],
  rest: readonly Pair[],
  fitsOf: (pattern: Pattern) => Fit[],
): Candidate[] {
  return patterns
    .flatMap((pattern) =>
      fitsOf(pattern).map((fit) => ({ pattern, kind: pattern.kind, fit, rows: rest.filter(fit.explains) })),
    )
    .filter(({ pattern, rows }) => rows.length >= pattern.leastRows)
    .sort((a, b) => b.rows.length - a.rows.length);
}

/** Among a few rows, one or two meet a pattern by luck; there it must explain all that are left. */
function beyondChance(rows: number, left: number, total: number): boolean {
  return rows >= LEAST_SHARE * total && (rows === left || rows >= 0.12 * total + 3 * Math.sqrt(0.12 * total) + 2);
}

/** The causes that explain a good part of all the rows. */
export function plainCauses(column: ColumnContext, pairs: readonly Pair[]): Explained[] {
  const causes: Explained[] = [];
  for (let rest = pairs; rest.length > 0; rest = unexplainedBy(causes, rest)) {
    const bestOf = (lastResorts: boolean) => {
      const patterns = patternsFor(column).filter(
        ({ conclusive, lastResort = false }) =>
          lastResort === lastResorts && (conclusive || rest.length >= LEAST_SHARE * pairs.length),
      );
      return candidates(patterns, rest, (pattern) => pattern.fits(rest, column)).find(
        ({ pattern, fit, rows }) =>
          !fit.contested && (pattern.conclusive || beyondChance(rows.length, rest.length, pairs.length)),
      );
    };
    const best = bestOf(false) ?? bestOf(true);
    if (!best) break;
    causes.push(best);
  }
  return causes;
}

/**
 * Adds those that explain a good part of what the `known` ones leave, that noise would not bring about, or that have a
 * slice to themselves. A row that two of them hit counts for both.
 */
export function allCauses(
  column: ColumnContext,
  pairs: readonly Pair[],
  known: readonly Explained[],
  standApart: StandApart,
): Explained[] {
  // These are judged on a column as a whole.
  const patterns = patternsFor(column).filter((each) => !each.lastResort && each !== loadTimePattern);
  let causes = known.filter((each) => !isEcho(each, known));
  for (;;) {
    causes = explainedByTwo(causes, unexplainedBy(causes, pairs));
    const rest = unexplainedBy(causes, pairs);
    if (rest.length === 0 || causes.length >= MOST_CAUSES) return causes;

    const isEvident = ({ fit, rows }: Candidate) => {
      // Noise that is mostly +1 goes on with +2 and +3.
      const isRepeat = causes.some((each) => each.fit.match.pattern === fit.match.pattern);
      const alone = !fit.contested && (!isRepeat || rows.length >= NEARLY_ALL * rest.length);
      const evident =
        beyondChance(rows.length, rest.length, rest.length) || (fit.striking && rows.length >= LEAST_STRIKING);
      return alone && evident;
    };
    const next = candidates(patterns, rest, (pattern) => pattern.fits(rest, column)).find(
      (each) => !isEcho(each, causes) && (isEvident(each) || standApart(each.rows, rest)),
    );
    if (next) {
      causes.push(next);
      continue;
    }
    // A fault that lies wholly inside a wider one shows only once that one is allowed for.
    const [nested] = causes.flatMap((wider) => {
      const inner = candidates(patterns, rest, (pattern) => afterChange(wider.fit, pattern, rest, column));
      return inner
        .filter((each) => each.rows.length >= LEAST_STRIKING && isEvident(each))
        .map((each) => ({ wider, inner: each }));
    });
    if (!nested) return causes;
    causes = [...sharing(causes, [nested.wider], nested.inner.rows), nested.inner];
  }
}
