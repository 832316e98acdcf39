// From "this checksum differs" to the rows: survey how many leads there are, list all or a sample of them through a
// sketch, then fetch and judge them.
import { both, SIDES } from '../../model/sides.ts';
import { levelRange } from '../../queries/cells.ts';
import type { Column, KeyedTable, Track } from '../../queries/scan.ts';
import { agreement } from '../agreement.ts';
import { type Fetched, fetchRows, lowestFirst, shownKey, valuesAt } from '../fetch-rows.ts';
import { type Judgement, judgeRows, judgeValues } from '../judge.ts';
import { changedMeanwhile, type Session, splitting } from '../runner.ts';
import type { SharedRows } from '../shared-rows.ts';
import { listDifferences, placeOf } from './sketch.ts';
import { type Survey, survey } from './survey.ts';
import { budgetFor, type Difference, type Finding, needsAnotherLook, type Suspect } from './suspect.ts';

export type Search = {
  readonly session: Session;
  readonly table: KeyedTable;
  readonly shared: SharedRows;
  /** Spare no sketch to cover every shared row, however many keys are on one side only. */
  readonly exhaustive: boolean;
  floorOf(column: Column): number;
  onFinding(column: Column, finding: Finding): void;
};

type Lead = { readonly suspect: Suspect; readonly track: Track; readonly survey: Survey; readonly share: number };

export async function locate(search: Search, suspects: readonly Suspect[]): Promise<void> {
  const { limits } = search.session;
  const mostShare = search.exhaustive ? 1 : Math.min(1, limits.exactKeys / search.shared.unlisted);
  let open = suspects;
  while (open.length) {
    const budget = Math.max(2 * limits.exactLeads, limits.leadBudget / open.length);
    const leads = (await surveyAll(search, open)).flatMap((surveyed): Lead[] => {
      const { suspect, track, survey: found } = surveyed;
      if (found.dirty.length === 0) {
        if (suspect.proven && suspect.looks === 0) throw changedMeanwhile();
        settle(search, suspect, track, 1);
        return [];
      }
      const wanted = suspect.wide ? budgetFor(track, budget) : limits.sampleLeads;
      return [
        {
          ...surveyed,
          share: Math.min(
            mostShare,
            found.least <= Math.max(limits.exactLeads, 1.5 * wanted) ? 1 : wanted / found.least,
          ),
        },
      ];
    });

    const again: Suspect[] = [];
    for (const group of groupsWithin(
      leads,
      limits.leadBudget,
      search.shared.unlisted ? Infinity : limits.batchColumns,
    )) {
      await splitting(group, async (part) => {
        const fetched = await fetchLeads(search, part);
        for (const { suspect, track, survey: found, share: wanted } of part) {
          const share = Math.min(wanted, fetched.completeBelow);
          const look = {
            ...judgeFetched(search, suspect, track, fetched, share),
            ...{ track, share, mostShare, leads: found.expected, floorOf: search.floorOf },
            ...{ budget: budgetFor(track, budget), sampleLeads: limits.sampleLeads },
          };
          if (needsAnotherLook(suspect, look)) again.push(suspect);
          else settle(search, suspect, track, share);
        }
        return [];
      });
    }
    open = again;
  }
}

async function surveyAll({ session, table, shared }: Search, suspects: readonly Suspect[]) {
  const tracks = suspects.flatMap((suspect) => suspect.tracks);
  const surveys: Survey[] = [];
  for (let start = 0; start < tracks.length; start += session.limits.batchColumns) {
    const batch = tracks.slice(start, start + session.limits.batchColumns);
    surveys.push(
      ...(await splitting(batch, async (part) => (await survey(session, table, shared.narrowing, part)).tracks)),
    );
  }
  return suspects.map((suspect) =>
    suspect.tracks
      .map((track) => ({ suspect, track, survey: surveys.shift() as Survey }))
      .reduce((a, b) => (b.survey.expected < a.survey.expected ? b : a)),
  );
}

const leadsIn = ({ survey: found, share }: Lead) => found.most * share;

function groupsWithin(leads: readonly Lead[], budget: number, mostColumns: number): Lead[][] {
  const groups: Lead[][] = [];
  let load = Infinity;
  for (const lead of leads) {
    if (load + leadsIn(lead) > budget || (groups.at(-1)?.length ?? 0) >= mostColumns) {
      groups.push([]);
      load = 0;
    }
    groups.at(-1)?.push(lead);
    load += leadsIn(lead);
  }
  return groups;
}

async function fetchLeads({ session, table, shared }: Search, group: readonly Lead[]): Promise<Fetched> {
  const { narrowing, unlisted } = shared;
  const share = Math.max(...group.map((lead) => lead.share));
  const expected = group.reduce((sum, lead) => sum + leadsIn(lead), 0);
  const dirtyCells = group.flatMap((lead) =>
    lead.survey.dirty.filter((cell) => levelRange(cell, narrowing.old.levels).from < lead.share),
  );
  const listed = await listDifferences(session, table, narrowing, {
    tracks: group,
    share,
    // Beside unlisted keys the survey is blind to a few leads, so there is room for them too.
    entries: 2.2 * expected + 1.05 * unlisted * share + 8 * Math.sqrt(expected + unlisted * share),
    dirtyCells: [...new Set(dirtyCells)],
  });

  const inNew = new Set(listed.new);
  const changed = listed.old.filter((hash) => inNew.has(hash));
  const most = Math.ceil(Math.max(session.limits.leadBudget, 1.5 * expected));
  const hashes = Array.from(changed.subarray(0, most), String);
  const columns = group.flatMap(({ track }) => track.map(({ column }) => column));
  const fetched = await fetchRows(session, table, columns, hashes);

  const complete = hashes.filter((hash) => placeOf(hash) < fetched.completeBelow);
  if (complete.some((hash) => SIDES.some((side) => !fetched.rows.get(hash)?.[side].length))) throw changedMeanwhile();
  const leftOut = changed[most];
  return leftOut === undefined
    ? fetched
    : { ...fetched, completeBelow: Math.min(fetched.completeBelow, placeOf(String(leftOut))) };
}

/** Records the differences among the fetched keys, and counts those within `share`. */
export function judgeFetched(
  { table, floorOf }: Pick<Search, 'table' | 'floorOf'>,
  suspect: Suspect,
  track: Track,
  fetched: Fetched,
  share: number,
) {
  const columns = track.map(({ column }) => ({
    column,
    rule: column.rule,
    floor: floorOf(column),
    index: fetched.columns.indexOf(column),
  }));
  const counts = { different: 0, close: 0, nearZero: 0 };
  for (const [hash, rows] of fetched.rows) {
    const place = placeOf(hash);
    if (place >= fetched.completeBelow || SIDES.some((side) => rows[side].length === 0)) continue;
    let judgements: Judgement[] = columns.map((column) => judgeValues(column, valuesAt(rows, column.index)));
    if (columns.length > 1) {
      const pick = (side: 'old' | 'new') => rows[side].map((row) => columns.map(({ index }) => row[index] ?? null));
      const crossed = judgeRows(columns, { old: pick('old'), new: pick('new') });
      if (crossed.length) judgements = crossed;
    }

    const seen = { different: 0, close: 0, nearZero: 0 };
    for (const [at, { column }] of columns.entries()) {
      const { agreement: found, old, new: next } = judgements[at] as Judgement;
      if (found !== 'equal') seen[found] = 1;
      if (found === 'close' && agreement(column.rule, old, next, 0) === 'different') seen.nearZero = 1;
      if (found !== 'different') continue;
      const differences = suspect.found.get(column) ?? new Map<string, Difference>();
      const copies = both((side) => rows[side].length);
      suspect.found.set(column, differences.set(hash, { hash, key: shownKey(table, rows), old, new: next, copies }));
    }
    if (place >= share) continue;
    for (const name of ['different', 'close', 'nearZero'] as const) counts[name] += seen[name];
  }
  return counts;
}

export function settle(
  { onFinding }: Pick<Search, 'onFinding'>,
  suspect: Suspect,
  track: Track,
  coverage: number,
): void {
  const coarse = track.some(({ grid }) => grid.coarseness > 1);
  const mostFound = Math.max(1, ...Array.from(suspect.found.values(), (found) => found.size));
  for (const { column } of track) {
    const found = suspect.found.get(column) ?? new Map<string, Difference>();
    const estimated = found.size > 0 && (coverage < 1 || coarse);
    onFinding(column, {
      differences: lowestFirst(found.keys()).map((hash) => found.get(hash) as Difference),
      count: Math.max(
        found.size,
        estimated ? suspect.known + Math.round((suspect.projected * found.size) / mostFound) : 0,
      ),
      estimated,
      rounded: suspect.rounded,
      coverage,
      track,
    });
  }
}
