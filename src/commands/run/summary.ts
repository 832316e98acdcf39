// What a run says on standard error.

import type { WatchEnd, WatchState } from '../../engine/gate/watch.ts';
import {
  clip,
  formatBytes,
  formatCost,
  formatCount,
  formatSeconds,
  formatUsd,
  plural,
  pointText,
  printable,
} from '../../model/format.ts';
import type { Status, TableResult } from '../../model/result.ts';
import { hasNoRows } from '../../model/verdicts.ts';
import { findings } from '../../reports/outline/findings.ts';
import { changeText } from '../../reports/outline/table.ts';

const STATUSES: readonly Status[] = ['PASS', 'WARN', 'FAIL', 'TIMEOUT', 'ERROR'];
const CHANGES = ['new', 'worse', 'better', 'fixed'] as const;
const CELL = 9;
const LONGEST_ERROR = 500;
const TREND_STEPS = 5;
const MOST_NAMED = 20;

const WATCH_ENDS: Record<WatchEnd, string> = {
  passed: 'Nothing is left failing.',
  empty: 'Only tables with no rows are left, so the watch ends.',
  budget: 'Another round would exceed the scan budget (--budget), so the watch ends.',
  rounds: 'That was the last round (--rounds).',
  stopped: 'The watch was stopped.',
};

export function tableLine(result: TableResult, carried = false): string {
  const { status, name, change, error, seconds } = result;
  const parts = [
    findings(result),
    ...(change && change.kind !== 'same' ? [changeText(change)] : []),
    carried ? 'kept from before' : formatSeconds(seconds),
  ];
  const reason = error ? `\n${' '.repeat(CELL)}${printable(clip(error, LONGEST_ERROR))}` : '';
  return `${status.padEnd(CELL)}${printable(`${name}: ${parts.join('; ')}`)}${reason}`;
}

function nameSome(
  label: string,
  results: readonly TableResult[],
  text = (result: TableResult) => result.name,
): string[] {
  const more = results.length > MOST_NAMED ? [`and ${formatCount(results.length - MOST_NAMED)} more`] : [];
  return results.length > 0
    ? [printable(`${label}: ${[...results.slice(0, MOST_NAMED).map(text), ...more].join(', ')}`)]
    : [];
}

function spentText({ spent, budgetBytes }: WatchState): string {
  const scanned = `, ${formatBytes(spent.bytesScanned)} of ${formatBytes(budgetBytes)} scanned, ${formatUsd(spent.usd)}`;
  return `${formatCount(spent.queries)} queries${spent.bytesScanned > 0 ? scanned : ''}`;
}

export function tierTable(results: readonly TableResult[]): string {
  const row = (label: string, cells: readonly string[]) =>
    label.padEnd(6) + cells.map((cell) => cell.padStart(CELL)).join('');
  const tierRow = (tier: number | undefined) =>
    row(
      String(tier ?? 'none'),
      STATUSES.map((status) =>
        formatCount(results.filter((each) => each.tier === tier && each.status === status).length),
      ),
    );
  return ['', row('Tier', STATUSES), ...[...new Set(results.map(({ tier }) => tier))].map(tierRow)].join('\n');
}

export function runSummary(results: readonly TableResult[], seconds: number, watch?: WatchState): string {
  const cost = watch
    ? `${plural(watch.round, 'round')}, ${spentText(watch)}`
    : formatCost(results.map((each) => each.cost));
  const roots = [...new Set(results.flatMap(({ root }) => root ?? []))];
  return [
    '',
    ...CHANGES.flatMap((kind) =>
      nameSome(
        `Since the last run, ${kind}`,
        results.filter(({ change }) => change?.kind === kind),
        ({ name, change }) => `${name} (${change?.text})`,
      ),
    ),
    ...roots.flatMap((root) =>
      nameSome(
        `Downstream of ${root}`,
        results.filter((each) => each.root === root && each.name !== root),
      ),
    ),
    ...nameSome(
      'Sampled',
      results.filter(({ sample = 1 }) => sample < 1),
    ),
    ...nameSome('No rows', results.filter(hasNoRows)),
    ...nameSome(
      'Blocking',
      results.filter(({ blocking, status }) => blocking && status !== 'PASS' && status !== 'WARN'),
    ),
    `${plural(results.length, 'table')} in ${formatSeconds(seconds)}: ${cost}.`,
  ].join('\n');
}

export function roundSummary(state: WatchState): string {
  const { round, compared, failing, trends, end, nextRoundAt } = state;
  const trendLine = (name: string) =>
    printable(`  ${name}: ${trends.get(name)?.slice(-TREND_STEPS).map(pointText).join(' → ')}`);
  const next = end ? WATCH_ENDS[end] : `Next round in ${formatSeconds(Math.max(0, nextRoundAt - Date.now()) / 1000)}.`;
  const headline = `Round ${round}: ${plural(failing.length, 'table')} failing; ${spentText(state)} so far. ${next}`;
  return [headline, ...(round > 1 ? compared.map(trendLine) : [])].join('\n');
}
