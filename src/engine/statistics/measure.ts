import type { Problem } from '../../model/errors.ts';
import { SIDES, type Side } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import { searchGrids } from '../../queries/quantization.ts';
import type { Column, Track } from '../../queries/scan.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import { locate } from '../rows/checksum/checksum.ts';
import { type Fetched, fetchRows } from '../rows/fetch-rows.ts';
import { type Suspect, suspectOf } from '../rows/finding.ts';
import { largestGapSeen, measureLargestGap } from '../rows/largest-gap.ts';
import { sharedRows } from '../rows/shared-rows.ts';
import { judgeFetched, type Search, settle } from '../rows/tally.ts';
import { compareWholeRows } from '../rows/whole-rows.ts';
import { type QuerySession, splitting } from '../runner.ts';
import type { Evidence, Profiled } from '../verdict/verdict.ts';
import { type Pass, trimmedCount } from './profile.ts';
import { firstAsk, profileBoth } from './reuse.ts';
import { floorOf, totalsOf } from './totals.ts';

export type ColumnWork = {
  readonly keys: KeyCounts;
  readonly columns: readonly Column[];
  readonly trim: number;
  readonly exhaustive: boolean;
  readonly maxGaps: NonNullable<TableSpec['maxGaps']>;
  /** The column that the user is looking at. */
  priority(): string | undefined;
  onStep(step: string, done: number): void;
  /** Statistics are in, and the verdict waits for a closer look. */
  onProfiled(evidence: Profiled): void;
  /** May come again for a column, if whole rows show what it did not show alone. */
  onJudged(evidence: Evidence): void;
  onRefused(column: Column, side: Side, problem: Problem): void;
};

const SMALL_TABLE_CELLS = 3_000_000;
/** Tail values that one statement may bring back. */
const MOST_EXTREMES = 1_000_000;

/** Even batches; on a large local table that someone is watching, a small one goes first. */
export function batchSizes(pass: Pass, watched = false): number[] {
  const { columnCount, limits, keys, trim, remote } = pass;
  const rows = Math.max(keys.summary.old.rows, keys.summary.new.rows);
  const opening = watched && !remote && rows * columnCount > SMALL_TABLE_CELLS && columnCount > 4 ? 2 : 0;
  const most = Math.max(1, Math.min(limits.batchColumns, MOST_EXTREMES / (2 * trimmedCount(trim, rows) + 1)));
  const batches = Math.ceil((columnCount - opening) / most);
  const even = Array.from({ length: batches }, () => Math.ceil((columnCount - opening) / batches));
  return opening ? [opening, ...even] : even;
}

export async function compareColumns(session: QuerySession, work: ColumnWork): Promise<void> {
  const { keys, columns, trim } = work;
  const { table } = keys;
  const shared = sharedRows(keys, session.limits);
  const pass: Pass = {
    keys,
    shared,
    trim,
    columnCount: columns.length,
    limits: session.limits,
    remote: session.remote,
  };
  const profiled = new Map<Column, Profiled>();
  const judged = new Map<Column, Evidence>();
  const suspects: Suspect[] = [];
  const search: Search = {
    session,
    table,
    shared,
    exhaustive: work.exhaustive,
    floorOf: (column) => profiled.get(column)?.floor ?? 0,
    onFinding(column, finding) {
      const known = profiled.get(column);
      if (!known) return;
      const maxGaps = work.maxGaps.filter((each) => each.column.toLowerCase() === column.name.toLowerCase());
      const largestGap = largestGapSeen(column, known.floor, finding);
      const evidence = { ...known, finding, largestGap, maxGaps: maxGaps.map(({ gap }) => gap) };
      judged.set(column, evidence);
      work.onJudged(evidence);
    },
  };

  function triage(column: Column, profiles: Evidence['profiles'], repeated: Fetched | undefined): void {
    const tracks = searchGrids(column.rule, session.remote).map((grid): Track => [{ column, grid }]);
    const [first] = tracks as [Track];
    const checked = firstAsk(pass, 'old', [column])[0]?.grids ?? [];
    const matching = checked.find((_, index) => profiles.old[`checksum${index}`] === profiles.new[`checksum${index}`]);
    const suspect = suspectOf(tracks);
    const hidden = SIDES.some((side) => Number(profiles[side].hidden ?? 0) !== 0);
    suspect.rounded = hidden || (checked.length > 0 && matching?.coarseness !== 0);
    if (repeated && judgeFetched(search, suspect, first, repeated, 1).close > 0) suspect.rounded = true;
    suspect.known = suspect.found.get(column)?.size ?? 0;

    if (keys.matched === 0) settle(search, suspect, first, keys.estimated ? keys.listedShare : 1);
    else if (table.key.columns.includes(column)) settle(search, suspect, first, 1);
    else if (matching) settle(search, suspect, tracks.find(([part]) => part?.grid.cut === matching.cut) ?? first, 1);
    else suspects.push({ ...suspect, proven: shared.paired && !SIDES.some((side) => shared.surveying[side].fold) });
  }

  async function runBatch(batch: readonly Column[]): Promise<void> {
    const answers = await profileBoth(session, pass, batch);
    const usable = batch.flatMap((column, index) => {
      const answer = answers[index] as (typeof answers)[number];
      const side = SIDES.find((each) => answer[each] instanceof Error);
      if (!side) return [{ column, profiles: answer as Evidence['profiles'] }];
      work.onRefused(column, side, answer[side] as Problem);
      return [];
    });
    const numbers = usable.flatMap((each) =>
      each.column.rule.kind === 'number' ? [{ ...each, rule: each.column.rule }] : [],
    );
    const totals = await totalsOf(session, table, numbers, trim);
    const readable = shared.repeated.length ? usable.map(({ column }) => column) : [];
    const repeated = await splitting(readable, async (part) => {
      const fetched = await fetchRows(session, table, part, shared.repeated);
      return part.map(() => fetched);
    });
    for (const [index, { column, profiles }] of usable.entries()) {
      const evidence = {
        column,
        profiles,
        floor: floorOf(column, profiles),
        totals: totals[numbers.findIndex((each) => each.column === column)],
      };
      profiled.set(column, evidence);
      work.onProfiled(evidence);
      triage(column, profiles, repeated[index]);
    }
    work.onStep('comparing columns', (0.85 * profiled.size) / columns.length);
  }

  const waiting = [...columns];
  const sizes = batchSizes(pass, work.priority() !== undefined);
  async function runBatches(most: number): Promise<void> {
    for (let done = 0; done < most && waiting.length; done++) {
      const wanted = waiting.findIndex(({ name }) => name === work.priority());
      if (wanted > 0) waiting.unshift(...waiting.splice(wanted, 1));
      await runBatch(waiting.splice(0, sizes.shift()));
    }
  }
  work.onStep('comparing columns', 0);
  if (!session.remote && work.priority() !== undefined) await runBatches(1);
  // Two at a time, so that the engines work while answers are being read.
  await Promise.all([runBatches(Infinity), runBatches(Infinity)]);

  if (suspects.length) work.onStep('finding the differing rows', 0.85);
  await locate(search, suspects);

  const outsideKey = () => [...judged.values()].filter(({ column }) => !table.key.columns.includes(column));
  await compareWholeRows(search, keys, new Map(outsideKey().map(({ column, finding }) => [column, finding])));

  const agreeing = outsideKey().flatMap(({ column, finding }) => (finding.count === 0 ? [column] : []));
  for (const evidence of outsideKey()) {
    if (evidence.maxGaps.length === 0 || evidence.largestGap?.exact !== false) continue;
    work.onStep('holding every row against max_gap', 0.95);
    const largestGap = await measureLargestGap(session, keys, { ...evidence, agreeing });
    if (largestGap) work.onJudged({ ...evidence, largestGap });
  }
}
