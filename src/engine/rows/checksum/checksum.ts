// From "this checksum differs" to the rows: survey how many leads there are, list all or a sample of them through a
// sketch, then fetch and judge them.
import { SIDES } from '../../../model/sides.ts';
import { levelRange } from '../../../queries/cells.ts';
import type { Track } from '../../../queries/scan.ts';
import { changedMeanwhile, splitting } from '../../runner.ts';
import { type Fetched, fetchRows } from '../fetch-rows.ts';
import { budgetFor, needsAnotherLook, type Suspect } from '../finding.ts';
import { judgeFetched, type Search, settle } from '../tally.ts';
import { type Survey, survey } from './estimate.ts';
import { listDifferences, placeOf } from './sketch.ts';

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
      const few = found.least <= Math.max(limits.exactLeads, 1.5 * wanted);
      return [{ ...surveyed, share: Math.min(mostShare, few ? 1 : wanted / found.least) }];
    });

    const again: Suspect[] = [];
    // Unlisted keys make each sketch large, so there are as few as can be.
    const mostColumns = search.shared.unlisted ? Infinity : limits.batchColumns;
    for (const group of groupsWithin(leads, limits.leadBudget, mostColumns)) {
      await splitting(group, async (part) => {
        const fetched = await fetchLeads(search, part);
        for (const { suspect, track, survey: found, share: wanted } of part) {
          const share = Math.min(wanted, fetched.completeBelow);
          const look = {
            ...judgeFetched(search, suspect, track, fetched, share),
            track,
            share,
            mostShare,
            leads: found.expected,
            budget: budgetFor(track, budget),
            sampleLeads: limits.sampleLeads,
            floorOf: search.floorOf,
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
      ...(await splitting(batch, async (part) => (await survey(session, table, shared.surveying, part)).tracks)),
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
