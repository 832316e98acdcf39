// Turns fetched rows into a suspect's differences, and a settled suspect into findings.

import { agreement } from '../../model/agreement.ts';
import { both, SIDES, type Side } from '../../model/sides.ts';
import type { Column, KeyedTable, Track } from '../../queries/scan.ts';
import type { QuerySession } from '../runner.ts';
import { placeOf } from './checksum/sketch.ts';
import { type Fetched, lowestFirst, shownKey, valuesAt } from './fetch-rows.ts';
import type { Difference, Finding, Suspect } from './finding.ts';
import { type Judgement, judgeRows, judgeValues } from './multisets.ts';
import type { SharedRows } from './shared-rows.ts';

export type Search = {
  readonly session: QuerySession;
  readonly table: KeyedTable;
  readonly shared: SharedRows;
  /** Spare no sketch to cover every shared row, however many keys are on one side only. */
  readonly exhaustive: boolean;
  floorOf(column: Column): number;
  onFinding(column: Column, finding: Finding): void;
};

/** Records the differences among the fetched keys, and counts those within `share`. */
export function judgeFetched(
  { table, floorOf }: Search,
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
    blamed: suspect.blamed?.includes(column),
  }));
  const counts = { different: 0, close: 0, nearZero: 0 };
  for (const [hash, rows] of fetched.rows) {
    const place = placeOf(hash);
    if (place >= fetched.completeBelow || SIDES.some((side) => rows[side].length === 0)) continue;
    const alone = columns.map((column) => judgeValues(column, valuesAt(rows, column.index)));
    const agreeing = columns.filter((_, at) => alone[at]?.agreement !== 'different');
    const repeated = SIDES.some((side) => rows[side].length > 1);
    const valuesOf = (side: Side) => rows[side].map((row) => agreeing.map(({ index }) => row[index] ?? null));
    const crossed = repeated && agreeing.length > 1 ? judgeRows(agreeing, both(valuesOf)) : [];

    const seen = { different: 0, close: 0, nearZero: 0 };
    for (const [at, judged] of columns.entries()) {
      const { column } = judged;
      const inRow = crossed[agreeing.indexOf(judged)];
      const traded = inRow?.agreement === 'different';
      const { agreement: found, old, new: next } = traded ? inRow : (alone[at] as Judgement);
      if (found !== 'equal') seen[found] = 1;
      if (found === 'close' && agreement(column.rule, old, next, 0) === 'different') seen.nearZero = 1;
      if (found !== 'different') continue;
      const differences = suspect.found.get(column) ?? new Map<string, Difference>();
      const copies = both((side) => rows[side].length);
      differences.set(hash, { hash, key: shownKey(table, rows), old, new: next, copies, traded });
      suspect.found.set(column, differences);
    }
    if (place >= share) continue;
    for (const name of ['different', 'close', 'nearZero'] as const) counts[name] += seen[name];
  }
  return counts;
}

export function settle({ onFinding }: Search, suspect: Suspect, track: Track, coverage: number): void {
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
