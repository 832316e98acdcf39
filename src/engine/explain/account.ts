// Accounts for each column's differing rows: the causes, the slices of each, and what is left.
import { setImmediate } from 'node:timers/promises';
import type { CauseFacts } from '../../model/causes.ts';
import type { ColumnFacts } from '../../model/facts.ts';
import { groupBy } from '../../model/group-by.ts';
import type { KnownEngines } from '../../queries/corners/advice.ts';
import type { Column } from '../../queries/scan.ts';
import { allCauses, plainCauses } from './causes/column-causes.ts';
import { cornerOf } from './causes/corner.ts';
import { hiddenFrom, withoutCompounds } from './causes/overlap.ts';
import { type Explained, type Pair, unexplainedBy } from './causes/pattern.ts';
import { type Differing, knownTo, type Link, neighboursOf } from './links/differing.ts';
import { linksAmong } from './links/links.ts';
import { columnSubject, type SegmentSample } from './segment-sample.ts';
import { Locator } from './segments/locator.ts';
import type { Found } from './segments/search.ts';

export type Account = {
  readonly facts: Pick<ColumnFacts, 'causes' | 'segments' | 'unexplained'>;
  /** The column itself and those that are wrong along with it. A slice of one of them only repeats the fault. */
  readonly barred: ReadonlySet<Column>;
};

/** The others hold one side's value against the other's, which says nothing of a relabelled one. */
const CAUSES_OF_LABELS: readonly string[] = ['became_null', 'null_to_default'];
/** Two columns differ in the same rows when this much of each one's are the other's too. */
const SAME_ROWS = 0.75;

const hashesOf = (pairs: readonly Pair[]) => pairs.map(({ hash }) => hash);

/** Most rows first. */
function fitting({ column }: Differing, causes: readonly Explained[]): Explained[] {
  return causes
    .filter(({ kind }) => !column.relabelled || CAUSES_OF_LABELS.includes(kind))
    .sort((a, b) => b.rows.length - a.rows.length);
}

function factsOf(own: Differing, cause: Explained, among: number, engines: KnownEngines): CauseFacts {
  const { kind, fit, rows, column } = cause;
  const { coverage, differences } = own.evidence.finding;
  return {
    kind,
    share: rows.length / among,
    ...fit.match,
    column,
    corner: cornerOf(fit.match, rows, own.context, engines),
    ...((coverage < 1 || among < differences.length) && { sampled: true }),
  };
}

/** What can be said before any other column is read. */
export function plainFacts(own: Differing, engines: KnownEngines): CauseFacts[] {
  return fitting(own, own.plain).map((cause) => factsOf(own, cause, own.pairs.length, engines));
}

/** Links go first: the patterns in their rows are the other column's. */
function firstCauses(own: Differing, links: readonly Link[]) {
  if (links.length === 0) return { pairs: own.pairs, known: own.plain };
  const pairs = links.reduce((left, { other }) => knownTo(other, left), own.pairs);
  const linked = links.flatMap(({ kind, other, explains }): Explained[] => {
    const rows = pairs.filter(explains);
    return rows.length > 0
      ? [{ kind, rows, column: other.column.name, fit: { explains, match: { pattern: kind } } }]
      : [];
  });
  return { pairs, known: [...linked, ...plainCauses(own.context, unexplainedBy(linked, pairs))] };
}

function accountOf(own: Differing, links: readonly Link[], locator: Locator, engines: KnownEngines): Account['facts'] {
  const { pairs, known } = firstCauses(own, links);
  const found = allCauses(own.context, pairs, known, (rows, among) =>
    locator.standApart(hashesOf(rows), hashesOf(among)),
  );
  const causes = fitting(
    own,
    withoutCompounds(found, (rows, part) => locator.lieIn(hashesOf(rows), hashesOf(part.rows))),
  );

  const placed = causes.map((cause) => ({
    cause,
    slices: locator.slices(hashesOf(cause.rows), { hidden: hashesOf(hiddenFrom(cause, causes, pairs)) }),
  }));
  const identity = (slice: Found) => JSON.stringify(slice.map(({ feature, place }) => [feature.column.name, place]));
  const ofCauses = groupBy(
    placed.flatMap(({ slices }) => slices),
    identity,
  ).map(([slice]) => slice);
  const all = hashesOf(pairs);
  const isWhole = causes.length === 1 && causes[0]?.rows.length === pairs.length;
  return {
    causes: placed.map(({ cause, slices }) => ({
      ...factsOf(own, cause, pairs.length, engines),
      segments: locator.measured(hashesOf(cause.rows), slices),
    })),
    segments: locator
      .measured(all, isWhole ? ofCauses : locator.slices(all, { known: ofCauses }))
      .sort((a, b) => b.share - a.share),
    unexplained: unexplainedBy(causes, pairs).length / pairs.length,
  };
}

export async function accountsOf(
  differing: readonly Differing[],
  sample: SegmentSample,
  engines: KnownEngines,
): Promise<Map<Column, Account>> {
  const neighbours = new Map(differing.map((own) => [own, neighboursOf(own, differing)]));
  const links = linksAmong(neighbours, sample);
  const sourcesOf = (each: Differing) => [each, ...(links.get(each) ?? []).map(({ other }) => other)];
  const accounts = new Map<Column, Account>();
  for (const [own, near] of neighbours) {
    const along = near.filter(
      ({ other, overlap }) => overlap >= SAME_ROWS || sourcesOf(other).some((each) => sourcesOf(own).includes(each)),
    );
    const barred = new Set([...sourcesOf(own), ...along.map(({ other }) => other)].map(({ column }) => column));
    const locator = new Locator(sample, columnSubject(own.evidence), barred);
    accounts.set(own.column, { facts: accountOf(own, links.get(own) ?? [], locator, engines), barred });
    // A wide table takes a while, and the explorer must still take keys.
    await setImmediate();
  }
  return accounts;
}
