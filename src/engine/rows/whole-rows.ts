// Rows under one key may have traded values, which no column shows by itself.
import { SIDES } from '../../model/sides.ts';
import type { Column, Track } from '../../queries/scan.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { QuerySession } from '../runner.ts';
import { locate } from './checksum/checksum.ts';
import { placeOf } from './checksum/sketch.ts';
import { type Fetched, fetchRows, lowestFirst } from './fetch-rows.ts';
import { type Finding, suspectOf } from './finding.ts';
import { canFetchAll } from './shared-rows.ts';
import { judgeFetched, type Search, settle } from './tally.ts';

/** What the column showed alone, and the keys under which only whole rows show that it differs. */
function withTrades(alone: Finding, wholeRows: Finding): Finding {
  const traded = wholeRows.differences.filter((difference) => difference.traded);
  const inSample = traded.filter(({ hash }) => placeOf(hash) < wholeRows.coverage).length;
  const differences = new Map([...traded, ...alone.differences].map((difference) => [difference.hash, difference]));
  return {
    differences: lowestFirst(differences.keys()).flatMap((hash) => differences.get(hash) ?? []),
    count: alone.count + Math.max(traded.length, inSample && Math.round(inSample / wholeRows.coverage)),
    estimated: alone.estimated || (traded.length > 0 && wholeRows.estimated),
    rounded: alone.rounded,
    ...(alone.count > 0
      ? { coverage: alone.coverage, track: alone.track }
      : { coverage: Math.min(alone.coverage, wholeRows.coverage), track: wholeRows.track }),
  };
}

/** Rows of very many columns come in smaller numbers, where a sample of them will do. */
function fetchingFewer(session: QuerySession, columns: number): QuerySession {
  const { fetchRows: rows, batchColumns } = session.limits;
  return {
    ...session,
    limits: { ...session.limits, fetchRows: Math.ceil(rows * Math.min(1, batchColumns / columns)) },
  };
}

/** `byItself` holds what each column outside the key showed alone. */
export async function compareWholeRows(
  search: Search,
  { duplicates, matched }: KeyCounts,
  byItself: ReadonlyMap<Column, Finding>,
): Promise<void> {
  const { session, table } = search;
  // A column that could not be settled would leave all the others unsettled too.
  const alone = new Map([...byItself].filter(([, { count, coverage }]) => count > 0 || coverage === 1));
  if (alone.size < 2 || matched === 0 || SIDES.every((side) => duplicates[side].surplus === 0)) return;
  let repeated: Fetched | undefined;
  if (SIDES.every((side) => canFetchAll(duplicates[side], session.limits))) {
    const hashes = lowestFirst(SIDES.flatMap((side) => duplicates[side].hashes));
    repeated = await fetchRows(session, table, [...alone.keys()], hashes);
  }

  async function findTrades(columns: readonly Column[], blamed: readonly Column[] = []) {
    const findings = new Map<Column, Finding>();
    const own: Search = {
      ...search,
      session: blamed.length ? fetchingFewer(session, columns.length) : session,
      onFinding: (column, finding) => findings.set(column, withTrades(alone.get(column) as Finding, finding)),
    };
    const track: Track = columns.flatMap((column) => alone.get(column)?.track ?? []);
    const suspect = { ...suspectOf([track]), blamed };
    if (repeated) {
      judgeFetched(own, suspect, track, repeated, 1);
      settle(own, suspect, track, repeated.completeBelow);
    } else await locate(own, [suspect]);
    return [...findings];
  }

  // The columns that agree go first and by themselves, so that no known difference can crowd a new one out.
  const differing = [...alone].flatMap(([column, { count }]) => (count > 0 ? [column] : []));
  let agreeing = [...alone.keys()].filter((column) => !differing.includes(column));
  while (agreeing.length > 1) {
    const findings = await findTrades(agreeing);
    const traded = findings.filter(([, { count }]) => count > 0);
    for (const [column, finding] of traded.length ? traded : findings) search.onFinding(column, finding);
    if (traded.length === 0) break;
    agreeing = findings.flatMap(([column, { count }]) => (count > 0 ? [] : [column]));
  }

  if (differing.length === 0 || agreeing.length + differing.length < 2) return;
  for (const [column, finding] of await findTrades([...agreeing, ...differing], differing)) {
    if (differing.includes(column)) search.onFinding(column, finding);
  }
}
