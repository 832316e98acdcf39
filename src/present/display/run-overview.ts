// The tables of a run, taken together.
import { formatCount, plural } from '../../model/format.ts';
import type { Report, Status, TableResult } from '../../model/result.ts';
import { isMerelyEmpty } from '../../model/verdicts.ts';
import { counted, isSampled } from './table-findings.ts';

type Tables = readonly TableResult[];

export const WORST_STATUS_FIRST: readonly Status[] = ['FAIL', 'ERROR', 'TIMEOUT', 'WARN', 'PASS'];
const TIER_COLUMNS: readonly Status[] = ['PASS', 'WARN', 'FAIL', 'TIMEOUT', 'ERROR'];
const CHANGE_KINDS = ['new', 'worse', 'better', 'fixed'] as const;
const WAIVER_STATES = ['applied', 'exceeded', 'expired', 'unused'] as const;

/** Tables with no tier come last. */
export const byTier = (a: number | undefined, b: number | undefined) =>
  (a ?? Number.MAX_VALUE) - (b ?? Number.MAX_VALUE);

/** Lower is worse. A table with no verdict may yet be bad, so it stands before those that pass. */
export function statusRank(status: Status | undefined): number {
  return status ? WORST_STATUS_FIRST.indexOf(status) : WORST_STATUS_FIRST.indexOf('PASS') - 0.5;
}

/** The run as a whole, if it had a table. One that does not block can make it no worse than WARN. */
export function overallStatus({ tables }: Report): Status | undefined {
  const statuses = tables.map(({ status, blocking }) => (blocking === false && status !== 'PASS' ? 'WARN' : status));
  return WORST_STATUS_FIRST.find((status) => statuses.includes(status));
}

export function runHeadline(tables: Tables): string {
  const count = (...statuses: Status[]) => tables.filter(({ status }) => statuses.includes(status)).length;
  const empty = tables.filter(isMerelyEmpty).length;
  const [differing, unfinished] = [count('FAIL', 'WARN') - empty, count('TIMEOUT', 'ERROR')];
  if (count('PASS') === tables.length) return `all ${plural(tables.length, 'table')} pass`;
  const parts =
    differing > 0 ? [`${counted(differing, 'table', 'differ')}, ${formatCount(count('FAIL'))} blocking`] : [];
  if (empty > 0) parts.push(`${plural(empty, 'table')} with no rows`);
  if (unfinished > 0) parts.push(`${plural(unfinished, 'table')} without a verdict`);
  return [...parts, `${formatCount(count('PASS'))} of ${formatCount(tables.length)} pass`].join('; ');
}

/** A row for each tier: its name, then how many of its tables have each status. */
export function tierCounts(tables: Tables): { readonly head: string[]; readonly rows: string[][] } {
  const tiers = [...new Set(tables.map(({ tier }) => tier))].sort(byTier);
  const row = (tier: number | undefined) => [
    String(tier ?? 'none'),
    ...TIER_COLUMNS.map((status) =>
      formatCount(tables.filter((table) => table.tier === tier && table.status === status).length),
    ),
  ];
  return { head: ['Tier', ...TIER_COLUMNS], rows: tiers.map(row) };
}

/** The tables that moved since the last run, by the way they moved. */
export function changedTables(tables: Tables) {
  return CHANGE_KINDS.map((kind) => ({ kind, tables: tables.filter(({ change }) => change?.kind === kind) }));
}

/** `Waivers: 1 applied, 2 expired`, and the like for changes and for tables that were compared in part. */
export function runTallies(tables: Tables): string[] {
  const tally = (label: string, groups: readonly (readonly [string, readonly unknown[]])[]) => {
    const parts = groups.flatMap(([what, { length }]) => (length > 0 ? `${formatCount(length)} ${what}` : []));
    return parts.length > 0 ? [`${label}: ${parts.join(', ')}`] : [];
  };
  const waivers = tables.flatMap((table) => table.waivers ?? []);
  return [
    ...tally(
      'Since the last run',
      changedTables(tables).map((group) => [group.kind, group.tables]),
    ),
    ...tally('Tables', [
      ['sampled', tables.filter(isSampled)],
      ['filtered', tables.filter(({ filters }) => filters.length > 0)],
      ['masked', tables.filter(({ masked }) => masked)],
    ]),
    ...tally(
      'Waivers',
      WAIVER_STATES.map((state) => [state, waivers.filter((waiver) => waiver.state === state)]),
    ),
  ];
}

/** Each table that diverges first, with the differing tables below it. The one that explains the most comes first. */
export function rootGroups(tables: Tables): { readonly root: string; readonly downstream: string[] }[] {
  const groups = new Map<string, string[]>();
  for (const { name, root } of tables) {
    if (root !== undefined && root !== name) groups.set(root, [...(groups.get(root) ?? []), name]);
  }
  return [...groups]
    .map(([root, downstream]) => ({ root, downstream }))
    .sort((a, b) => b.downstream.length - a.downstream.length);
}
