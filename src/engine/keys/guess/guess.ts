import { isProblem, Problem } from '../../../model/errors.ts';
import type { KeyCandidateFacts, KeyRule } from '../../../model/key-rules.ts';
import { type Both, both } from '../../../model/sides.ts';
import type { Column, Table } from '../../../queries/scan.ts';
import { distinctStatement } from '../../../queries/statements/guess.ts';
import type { QuerySession } from '../../runner.ts';
import { hasIdWord, LABEL_OR_DATE, likeness, MEASURE, mayBeKey, NAMED_LIKE_A_KEY, TIMESTAMP } from './names.ts';
import { type Combination, type Summarise, type Trial, Trials } from './trials.ts';

export type Guess = {
  readonly columns: readonly Column[];
  readonly rule: KeyRule;
  readonly rows: Both<number>;
  /** The guess first, then the others that were tried. */
  readonly candidates: readonly KeyCandidateFacts[];
};

const MOST_COLUMNS = 100;
/** How many of the most key-like columns are combined, by the size of the combination. */
const POOL_SIZES = [MOST_COLUMNS, 40, 20, 16];
/** Combinations of one size that are weighed against each other in a round. */
const WEIGHED = 40;
const ROUNDS = 4;
const NEARLY = 0.99;

export async function guessKey(
  session: QuerySession,
  table: Table,
  all: readonly Column[],
  summarise: Summarise,
): Promise<Guess> {
  if (all.length === 0) throw new Problem('input', 'The two sides have no comparable column in common.');
  try {
    return await guessAmong(session, table, all, summarise);
  } catch (error) {
    // Rows are read whole to find a key, so they cannot be split. The least likely of the text columns go instead.
    const texts = all.filter(({ rule }) => rule.kind === 'text').sort((a, b) => likeness(a) - likeness(b));
    const dropped = texts.slice(Math.floor(texts.length / 2));
    const rest = all.filter((column) => !dropped.includes(column));
    if (!isProblem(error, 'too_wide') || dropped.length === 0 || rest.length === 0) throw error;
    return guessKey(session, table, rest, summarise);
  }
}

async function guessAmong(
  session: QuerySession,
  table: Table,
  all: readonly Column[],
  summarise: Summarise,
): Promise<Guess> {
  const eligible = all.some(mayBeKey) ? all.filter(mayBeKey) : all;
  const kept = new Set(eligible.toSorted((a, b) => likeness(a) - likeness(b)).slice(0, MOST_COLUMNS));
  const columns = eligible.filter((column) => kept.has(column));
  const trials = await Trials.start(session, table, columns);
  const positions = columns.map((_, index) => index);
  const rank = (index: number) => likeness(columns[index] as Column);
  const isSurrogate = (index: number) => {
    const trial = trials.resultOf([index]);
    return trial !== undefined && !trial.shared && trials.reaches(trial, NEARLY);
  };
  const pool = (worst: number) => () =>
    positions
      .filter((index) => rank(index) <= worst && !isSurrogate(index) && trials.distinctSeen(index) > 0)
      .sort((a, b) => rank(a) - rank(b));

  // Measures are let in only when the more key-like columns have failed.
  const tiers = all.some(mayBeKey)
    ? [...new Set(positions.map((index) => Math.max(LABEL_OR_DATE, rank(index))))].sort()
    : [];

  /** Two sides that each count from 1 share a surrogate's values, though not what they stand for. */
  async function naturalKey(single: Combination): Promise<[Combination, KeyRule] | undefined> {
    const [id] = single as [number];
    const scrambled = trials.scrambledBy(single);
    const varied = positions.filter((index) => index !== id && trials.distinctSeen(index) > 1);
    if (columns[id]?.rule.kind !== 'number' || 2 * scrambled.length <= varied.length) return undefined;
    const others = () => pool(TIMESTAMP)().filter((index) => index !== id);
    const found = await search(trials, others, [1, 2, 3, 4], 1, summarise);
    if (!found?.combination.some((index) => scrambled.includes(index))) return undefined;
    // In a messy move most columns differ under the right key too, but more of them under a wrong one.
    if (trials.scrambledBy(found.combination).length > scrambled.length) return undefined;
    return [found.combination, { kind: 'renumbered', column: columns[id].name }];
  }

  async function choose(): Promise<[Combination, KeyRule]> {
    const named = positions.filter((index) => rank(index) === NAMED_LIKE_A_KEY);
    const singles = [...named, ...positions.filter((index) => !named.includes(index) && rank(index) < MEASURE)];
    const single = all.some(mayBeKey) && (await search(trials, () => singles, [1], 1, summarise));
    if (single) {
      const kind = named.includes(single.combination[0] as number) ? 'first_named_like_key' : 'first_unique';
      return (await naturalKey(single.combination)) ?? [single.combination, { kind }];
    }
    // With a measure in the key, a changed amount would show as one lost row and one phantom.
    for (const group of [tiers.filter((tier) => tier < MEASURE), tiers.filter((tier) => tier === MEASURE)]) {
      for (const [wanted, worst] of [1, NEARLY].flatMap((share) => group.map((tier) => [share, tier] as const))) {
        const sizes = wanted < 1 || worst === MEASURE ? [1, 2, 3, 4] : [2, 3, 4];
        const found = await search(trials, pool(worst), sizes, wanted, summarise);
        if (found?.combination.length === 1 && wanted === 1) return [found.combination, { kind: 'unique_measure' }];
        if (found) return [found.combination, { kind: wanted < 1 ? 'smallest_nearly_unique' : 'smallest_unique' }];
      }
    }
    const unshared = trials.results.find((trial) => trials.reaches(trial, 1) && !trial.disjoint);
    if (unshared) return [unshared.combination, { kind: 'unique_but_unshared' }];
    // Under a constant, rows that have nothing to do with each other would be paired.
    const natural = positions.filter((index) => !isSurrogate(index));
    const usable = natural.some((index) => trials.distinctSeen(index) > 1) ? natural : positions;
    const ids = usable.filter((index) => hasIdWord(columns[index] as Column));
    const most = await mostDistinct(session, table, trials, ids.length ? ids : usable);
    return [[most], { kind: ids.length ? 'most_distinct_id' : 'most_distinct' }];
  }

  const [combination, rule] = await choose();
  const unprobed = {
    combination,
    uniqueness: both(() => 0),
    shared: true,
    disjoint: false,
    exact: false,
    repeatedHashes: both(() => []),
  };
  if (trials.seenWhole) await trials.probe([combination]);
  const guess = await trials.confirm(trials.resultOf(combination) ?? unprobed, summarise);
  const others = trials.results.filter((trial) => trial !== guess).sort((a, b) => merit(b) - merit(a));
  return {
    columns: trials.columnsOf(combination),
    rule,
    rows: trials.rows,
    candidates: [guess, ...others.slice(0, 7)].map((trial) => ({
      columns: trials.columnsOf(trial.combination).map(({ name }) => name),
      rule: trial === guess ? rule : whyNot(trials, trial),
      uniqueness: trial.uniqueness,
      estimated: !trial.exact,
    })),
  };
}

const merit = ({ uniqueness, shared }: Trial) => Math.max(uniqueness.old, uniqueness.new) + Number(shared);

function whyNot(trials: Trials, trial: Trial): KeyRule {
  if (!trial.shared) return { kind: 'unshared' };
  if (!trials.reaches(trial, 1)) return { kind: 'not_unique' };
  return { kind: trial.combination.length === 1 ? 'another_column' : 'another_combination' };
}

/** Tries the smallest combinations that the rows seen so far allow, and learns from those that fail. */
async function search(trials: Trials, pool: () => number[], sizes: number[], wanted: number, summarise: Summarise) {
  const passes = (trial: Trial | undefined) => trial?.shared && trials.reaches(trial, wanted);
  const unlikeness = (combination: Combination) => Math.max(...trials.columnsOf(combination).map(likeness));
  // A true key has about as many possible values as rows; one that is unique by luck has far more.
  const roominess = (combination: Combination) =>
    combination.reduce((product, column) => product * trials.distinctSeen(column), 1);
  for (let round = 1; round <= ROUNDS; round++) {
    const candidates: Combination[] = [];
    for (const size of sizes) {
      const open: Combination[] = [];
      for (const combination of combinations(pool().slice(0, POOL_SIZES[size - 1]), size)) {
        const trial = trials.resultOf(combination);
        if (trial ? passes(trial) : trials.mayReach(combination, wanted)) open.push(combination);
        if (open.length === WEIGHED) break;
      }
      if (size > 1) open.sort((a, b) => unlikeness(a) - unlikeness(b) || roominess(a) - roominess(b));
      candidates.push(...open.slice(0, candidates.length ? 2 : 4));
    }
    if (candidates.length === 0) return undefined;
    const fresh = candidates.filter((combination) => !trials.resultOf(combination));
    await trials.probe(fresh);

    const failed = fresh
      .flatMap((combination) => trials.resultOf(combination) ?? [])
      .filter((trial) => !trials.reaches(trial, wanted));
    const best = candidates.map((combination) => trials.resultOf(combination)).find(passes);
    // A smaller one may still be untried; the last round takes what there is.
    if (best && (best.combination.length === candidates[0]?.length || round >= ROUNDS - 1)) {
      const confirmed = await trials.confirm(best, summarise);
      if (trials.reaches(confirmed, wanted)) return confirmed;
      failed.push(confirmed);
    }
    if (wanted === 1 && round < ROUNDS) await trials.learnFrom(failed);
  }
  return undefined;
}

/** All that use only the first n of `pool` come before any that use the next. Each is in table order. */
function* combinations(pool: readonly number[], size: number): Generator<Combination> {
  if (size === 0) {
    yield [];
    return;
  }
  for (let last = size - 1; last < pool.length; last++) {
    for (const rest of combinations(pool.slice(0, last), size - 1))
      yield [...rest, pool[last] as number].sort((a, b) => a - b);
  }
}

async function mostDistinct(
  session: QuerySession,
  table: Table,
  trials: Trials,
  positions: readonly number[],
): Promise<number> {
  const shortlist = positions.toSorted((a, b) => trials.distinctSeen(b) - trials.distinctSeen(a)).slice(0, 6);
  if (shortlist.length === 1 || trials.seenWhole) return shortlist[0] as number;
  const counts = await session.askBoth((side) => distinctStatement(table, side, trials.columnsOf(shortlist)));
  const most = shortlist.map((_, index) => Math.max(counts.old[index] ?? 0, counts.new[index] ?? 0));
  return shortlist[most.indexOf(Math.max(...most))] as number;
}
