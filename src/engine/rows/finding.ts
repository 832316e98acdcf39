// A column whose checksum differs, and what to do next with it after each look at its leads.

import { forgives } from '../../model/rule.ts';
import type { Both } from '../../model/sides.ts';
import type { Raw } from '../../model/values.ts';
import type { Column, Track } from '../../queries/scan.ts';
import { EXACT_ROWS } from '../limits.ts';

/** `old` and `new` are raw values; `key` is as shown. */
export type Difference = Both<Raw> & {
  readonly hash: string;
  readonly key: readonly Raw[];
  readonly copies: Both<number>;
  /** The key's rows hold the same values in this column, but beside other values in the rest. */
  readonly traded?: boolean;
};

export type Finding = {
  /** Lowest hash first, which makes any prefix a fair sample. */
  readonly differences: readonly Difference[];
  readonly count: number;
  readonly estimated: boolean;
  /** Some values were seen to agree without being equal. */
  readonly rounded: boolean;
  /** The share of keys among which every lead was judged. */
  readonly coverage: number;
  readonly track: Track;
};

export type Suspect = {
  /** Candidates, of which the survey keeps the one with the fewest leads. More than one column means whole rows. */
  tracks: readonly Track[];
  /** Spend the whole budget on the next look, rather than take a sample. */
  wide: boolean;
  looks: number;
  /** Its checksums were seen to differ, so a first survey that finds nothing means that the data changed. */
  readonly proven: boolean;
  /** Differences among repeated keys, which were judged apart and are in no sample. */
  known: number;
  rounded: boolean;
  /** The highest count that any sample has suggested. */
  projected: number;
  readonly found: Map<Column, Map<string, Difference>>;
  /** Of whole rows: the columns to blame first when rows have traded values. */
  readonly blamed?: readonly Column[];
};

export function suspectOf(tracks: readonly Track[]): Suspect {
  return { tracks, wide: false, looks: 0, proven: false, known: 0, rounded: false, projected: 0, found: new Map() };
}

export type Look = {
  readonly track: Track;
  /** The share of keys whose leads were all judged, and the most that a sketch could have covered. */
  readonly share: number;
  readonly mostShare: number;
  /** Leads in the whole table, as the survey has it. */
  readonly leads: number;
  /** Keys within `share` that differ, that agree without being equal, and that of those agree only near zero. */
  readonly different: number;
  readonly close: number;
  readonly nearZero: number;
  readonly budget: number;
  readonly sampleLeads: number;
  floorOf(column: Column): number;
};

const MOST_LOOKS = 6;
/** Coarser than this, a grid would tell nothing, so the budget gives way instead. */
const COARSEST = 0.25;
const LAST_RESORT = 20;

function mostCoarseness(track: Track): number {
  const tolerances = track.map(({ column: { rule } }) => (rule.kind === 'number' && !rule.whole ? rule.tolerance : 0));
  return Math.max(1, COARSEST / Math.max(1e-12, ...tolerances));
}

export function budgetFor(track: Track, budget: number): number {
  const coarseness = Math.max(...track.map(({ grid }) => grid.coarseness));
  return coarseness + 2 > mostCoarseness(track) && coarseness > 0 ? budget * LAST_RESORT : budget;
}

/** Prepares the suspect for another look and returns true, or returns false when it is settled. */
export function needsAnotherLook(suspect: Suspect, look: Look): boolean {
  const { track, share, leads, different, close, budget, sampleLeads } = look;
  suspect.tracks = [track];
  suspect.rounded ||= close > 0;
  if (share >= 1) return false;

  const projected = different / Math.max(share, Number.MIN_VALUE);
  const wellMeasured = different >= 0.6 * sampleLeads && projected > 1.3 * Math.min(EXACT_ROWS, sampleLeads);
  suspect.projected = wellMeasured || suspect.wide ? projected : Math.max(suspect.projected, projected);
  if (wellMeasured || share >= look.mostShare || ++suspect.looks >= MOST_LOOKS) return false;

  const withinBudget = leads <= budget;
  const realOnesAbound = (projected * budget) / leads >= sampleLeads / 10;
  const noisy = close > 0 && track.some(({ column }) => forgives(column.rule));
  if (!withinBudget && !realOnesAbound && noisy && coarsen(suspect, look)) return true;
  // A crowded round may have cut this look short; otherwise one wide look is all that the budget allows.
  const again = !suspect.wide || (share < (0.5 * budget) / leads && share > 0 && suspect.looks < 3);
  suspect.wide = true;
  return again;
}

/** Nearly all leads are rounding that straddles two cells. Wider cells leave fewer of them, and every real jump. */
function coarsen(suspect: Suspect, { track, leads, budget, close, nearZero, floorOf }: Look): boolean {
  const now = Math.max(...track.map(({ grid }) => grid.coarseness));
  const lacksFloor = track.some(({ column, grid }) => grid.floor < floorOf(column));
  const finerWillDo = now === 0 || (lacksFloor && nearZero > close / 2);
  const wanted = finerWillDo ? Math.max(1, now) : Math.min(mostCoarseness(track), (1.5 * now * leads) / budget);
  const coarseness = 2 * Math.ceil((wanted - 1) / 2) + 1;
  if (!finerWillDo && coarseness <= now) return false;
  suspect.tracks = [
    track.map(({ column, grid }) => ({ column, grid: { ...grid, coarseness, floor: floorOf(column) } })),
  ];
  suspect.wide = !finerWillDo;
  return true;
}
