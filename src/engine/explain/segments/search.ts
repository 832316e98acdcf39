// Finds the slices that hold more of some rows than of the table, by more than chance would put there.
import { beyondChance, type Concentration, matters, surprise } from '../../../model/standing-out.ts';
import type { Coded } from '../features.ts';
import { bestCondition, type Condition, inside, mapRows, meeting, type Rows, type Scored } from './condition.ts';
import { type Placed, placed } from './place.ts';

/** The conditions of one segment. */
export type Found = readonly Placed[];

type Search = { readonly features: readonly Coded[]; readonly rows: Rows };

const LEAST_SHARE = 0.15;
const MOST_SEGMENTS = 5;
const MOST_CONDITIONS = 3;
/** The best condition by itself is not always a part of the best pair. */
const OPENINGS = 3;
/** A part of a range that is this much denser than the whole of it is the real slice. */
const DENSER = 2;

export function concentration({ own, base }: Rows, conditions: readonly Condition[]): Concentration {
  const rows = meeting(own, conditions).length;
  // A slice that the baseline missed is small, but not empty.
  return { rows, share: rows / own.length, size: Math.max(meeting(base, conditions).length, 0.5) / base.length };
}

function scoreOf({ own, others }: Rows, conditions: readonly Condition[]): number {
  const score = surprise(
    meeting(own, conditions).length,
    own.length,
    meeting(others, conditions).length,
    others.length,
  );
  return conditions.reduce((left, { cost }) => left - cost, score);
}

/** A range that only spans two far values gives way to one of them, and the other is found next. */
function narrowest(found: Scored, rows: Rows): Scored {
  if (found.low === found.high) return found;
  const within = inside(rows, [found]);
  const part = bestCondition(found.feature, within);
  if (!part || !beyondChance(part.score, 1)) return found;
  const { share, size } = concentration(within, [part]);
  return share >= Math.max(LEAST_SHARE, DENSER * size) ? narrowest(part, rows) : found;
}

function bestConditions(features: readonly Coded[], rows: Rows): Scored[] {
  return features
    .flatMap((feature) => bestCondition(feature, rows) ?? [])
    .filter(({ score }) => beyondChance(score, features.length))
    .sort((a, b) => b.score - a.score);
}

const allBut = <Item>(items: readonly Item[], item: Item) => items.filter((each) => each !== item);

/** Each condition is fitted again among the rows that meet the others, and must be needed there. */
function refitted(rows: Rows, conditions: readonly Condition[]): Condition[] | undefined {
  const fitted = [...conditions];
  for (const [index, condition] of conditions.entries()) {
    const within = inside(rows, allBut(fitted, condition));
    const best = bestCondition(condition.feature, within);
    if (!best) return undefined;
    const again = narrowest(best, within);
    if (!beyondChance(scoreOf(within, [again]), 1) || !matters(concentration(within, [again]))) return undefined;
    fitted[index] = again;
  }
  return fitted;
}

function refined(search: Search, conditions: readonly Condition[]): readonly Condition[] {
  const { features, rows } = search;
  if (conditions.length === MOST_CONDITIONS) return conditions;
  const unused = features.filter((feature) => !conditions.some((each) => each.feature === feature));
  for (const next of bestConditions(unused, inside(rows, conditions)).slice(0, OPENINGS)) {
    const joint = refitted(rows, [...conditions, next]);
    if (joint && beyondChance(scoreOf(rows, joint) - scoreOf(rows, conditions), 1)) return refined(search, joint);
  }
  return conditions;
}

/** A value before a range, and otherwise in the order of the features. */
function inOrder({ features, rows }: Search, conditions: readonly Condition[]): Found {
  const isRange = ({ place }: Placed) => Number(place.kind !== 'value');
  return conditions
    .map((condition) => placed(condition, inside(rows, allBut(conditions, condition))))
    .sort((a, b) => isRange(a) - isRange(b) || features.indexOf(a.feature) - features.indexOf(b.feature));
}

const isOnset = (found: Found) => found.some(({ place }) => place.kind === 'days' && place.open === 'end');

/** The best slice that `counts`, and after it any value of another column that picks just the same rows. */
function bestSlices(search: Search, counts: (found: Found) => boolean): Found[] {
  const { features, rows } = search;
  const openings = bestConditions(features, rows);
  const [best] = openings
    .slice(0, OPENINGS)
    .map((opening) => refined(search, [narrowest(opening, rows)]))
    .map((conditions) => ({ score: scoreOf(rows, conditions), found: inOrder(search, conditions) }))
    .filter(({ found }) => counts(found))
    .sort((a, b) => b.score - a.score);
  if (!best) return [];
  const picked = (conditions: readonly Condition[]) => meeting([...rows.own, ...rows.others], conditions).join();
  const twins = openings
    .filter(({ feature, low, high }) => low === high && !best.found.some((each) => each.feature === feature))
    .slice(0, MOST_SEGMENTS)
    .filter((opening) => picked([opening]) === picked(best.found));
  return [best.found, ...twins.map((twin) => inOrder(search, [twin]))];
}

function outside(rows: Rows, found: Found): Rows {
  return mapRows(rows, (some) => {
    const met = new Set(meeting(some, found));
    return some.filter((row) => !met.has(row));
  });
}

/** Takes the best slice's rows away and goes on with the rest, starting with those of the slices that are `known`. */
export function findSlices(search: Search, known: readonly Found[] = []): Found[] {
  const all = [...known];
  while (all.length < MOST_SEGMENTS) {
    const rows = all.reduce(outside, search.rows);
    const least = LEAST_SHARE * search.rows.own.length;
    if (rows.own.length < least || rows.others.length === 0) break;
    const next = bestSlices({ ...search, rows }, (found) => {
      const onset = isOnset(found);
      return meeting(rows.own, found).length >= least && matters({ ...concentration(search.rows, found), onset });
    });
    if (next.length === 0) break;
    all.push(...next);
  }
  return all.slice(0, Math.max(MOST_SEGMENTS, known.length));
}
