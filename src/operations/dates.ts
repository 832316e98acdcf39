// The window of dates that a comparison can be held to.
import { Problem } from '../model/errors.ts';
import type { GateTable } from '../model/gate.ts';
import { COMMON } from '../model/spec.ts';

export const MOMENT_HINT = 'a date (2026-02-08) or a timestamp (2026-02-08T06:00:00Z)';

export function isMoment(text: string): boolean {
  const day = /^(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|[+-]\d\d:\d\d)?)?$/.exec(text)?.[1];
  // Date rolls 30 February over into March.
  return day !== undefined && !Number.isNaN(Date.parse(text)) && new Date(day).toISOString().startsWith(day);
}

export const UNTIL_HINT = `${COMMON}, ${MOMENT_HINT}`;
export const isUntil = (text: string): boolean => text === COMMON || isMoment(text);

type Window = { readonly since?: string; readonly until?: string };

const instantOf = (moment: string) => Date.parse(/T[\d:.]+$/.test(moment) ? `${moment}Z` : moment);

/** Two valid moments, spelled as the engine takes them. */
export function windowOf(given: Window): Window {
  const [since, until] = [given.since, given.until].map((moment) => moment?.replace(' ', 'T'));
  if (since && until && until !== COMMON && instantOf(since) >= instantOf(until)) {
    throw new Problem('input', '--until must be later than --since: it names the first moment that is left out.');
  }
  return { since, until };
}

/** Dates that no table can use would be passed over in silence. */
export function checkDates(tables: readonly GateTable[]): void {
  if (!tables.some(({ spec }) => spec.since || spec.until) || tables.some(({ spec }) => spec.dateColumn)) return;
  throw new Problem('input', '--since and --until need a date column. Pass --date-col, or set date_col in the config.');
}
