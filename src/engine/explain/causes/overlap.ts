// Rows that two faults have hit, one after the other.
import { type ColumnContext, type Explained, type Fit, type Pair, type Pattern, unexplainedBy } from './pattern.ts';

const MOSTLY = 0.9;

/** What is left of a pair's difference if `fit` was done to it first, or was done last. */
function allowingFor({ change }: Fit, pair: Pair, order: 'first' | 'last'): Pair | undefined {
  if (!change || pair.old === null || pair.new === null) return undefined;
  return order === 'first' ? { ...pair, old: change(pair.old, 1) } : { ...pair, new: change(pair.new, -1) };
}

function hitByBoth(a: Fit, b: Fit, pair: Pair): boolean {
  const leaves = (one: Fit, other: Fit) =>
    (['first', 'last'] as const).some((order) => {
      const left = allowingFor(one, pair, order);
      return left !== undefined && other.explains(left);
    });
  return leaves(a, b) || leaves(b, a);
}

function twos(causes: readonly Explained[]): [Explained, Explained][] {
  return causes.flatMap((a, index) => causes.slice(index + 1).map((b): [Explained, Explained] => [a, b]));
}

export function sharing(
  causes: readonly Explained[],
  owners: readonly Explained[],
  rows: readonly Pair[],
): Explained[] {
  return causes.map((each) =>
    owners.includes(each) ? { ...each, rows: [...new Set([...each.rows, ...rows])] } : each,
  );
}

/** Gives each of the `rest` that two causes explain together to both of them. */
export function explainedByTwo(causes: readonly Explained[], rest: readonly Pair[]): Explained[] {
  for (const [a, b] of twos(causes)) {
    const rows = new Set(rest.filter((pair) => hitByBoth(a.fit, b.fit, pair)));
    if (rows.size > 0)
      return explainedByTwo(
        sharing(causes, [a, b], [...rows]),
        rest.filter((pair) => !rows.has(pair)),
      );
  }
  return [...causes];
}

/** Drops a cause that is only two others at once, as ×-100 is, if its rows lie in the slices of both. */
export function withoutCompounds(
  causes: readonly Explained[],
  liesWith: (rows: readonly Pair[], cause: Explained) => boolean,
): Explained[] {
  for (const compound of causes.toReversed()) {
    const { rows } = compound;
    const others = causes.filter((each) => each !== compound);
    const parts = twos(others).find(
      ([a, b]) =>
        rows.filter((pair) => hitByBoth(a.fit, b.fit, pair)).length >= MOSTLY * rows.length &&
        [a, b].every((part) => liesWith(rows, part)),
    );
    if (parts) return withoutCompounds(sharing(others, parts, rows), liesWith);
  }
  return [...causes];
}

/** Beside a flipped sign, a factor of -1 is that same fault with some rounding on top. */
export function isEcho({ fit: { match } }: Explained, causes: readonly Explained[]): boolean {
  return (
    match.pattern === 'constant_factor' &&
    match.parameters?.factor === -1 &&
    causes.some(({ kind }) => kind === 'sign_flip')
  );
}

/** The pattern's fits to what `earlier` leaves of the pairs. */
export function afterChange(earlier: Fit, pattern: Pattern, pairs: readonly Pair[], column: ColumnContext): Fit[] {
  if (!earlier.change) return [];
  const left = (pair: Pair) => allowingFor(earlier, pair, 'first') ?? pair;
  return pattern.fits(pairs.map(left), column).map((fit) => ({ ...fit, explains: (pair) => fit.explains(left(pair)) }));
}

const WHOLLY = 2;
/** How much of a value each kind wipes out, and with it the traces of an earlier fault. */
const WIPES: Readonly<Record<string, number>> = {
  became_null: WHOLLY,
  became_constant: WHOLLY,
  truncated: 1,
  truncated_to_day: 1,
  rounded: 1,
};

/** The rows that may have this cause too, under one that wipes out more or under none that is known. */
export function hiddenFrom(cause: Explained, causes: readonly Explained[], pairs: readonly Pair[]): Pair[] {
  const wipes = ({ kind }: Explained) => WIPES[kind] ?? 0;
  // A factor of 100 leaves no cents to be rounded away.
  const forestalls = (each: Explained) => each.kind === 'constant_factor' && wipes(cause) === 1;
  const over = causes.filter((each) => wipes(each) > wipes(cause) || forestalls(each)).flatMap(({ rows }) => rows);
  return unexplainedBy([cause], [...over, ...(wipes(cause) === WHOLLY ? [] : unexplainedBy(causes, pairs))]);
}
