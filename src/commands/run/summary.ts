// What a run says on standard error.

import type { WatchState } from '../../engine/gate/watch.ts';
import { clip, plural, printable } from '../../model/format.ts';
import type { TableResult } from '../../model/result.ts';
import { hasNoRows } from '../../model/verdicts.ts';
import { formatCost, formatSpent } from '../../present/display/cost.ts';
import { changedTables, rootGroups, tierCounts } from '../../present/display/run-overview.ts';
import { nameList, sentenceText } from '../../present/display/sentence.ts';
import { findings, isSampled } from '../../present/display/table-findings.ts';
import { formatSeconds } from '../../present/display/time.ts';
import { movement, trendText, WATCH_ENDS } from '../../present/display/trends.ts';

const CELL = 9;
const LONGEST_ERROR = 500;
const MOST_NAMED = 20;

export function tableLine(result: TableResult, carried = false): string {
  const { status, name, error, seconds } = result;
  const moved = movement(result);
  const parts = [
    findings(result),
    ...(moved ? [moved.text] : []),
    carried ? 'kept from before' : formatSeconds(seconds),
  ];
  const reason = error ? `\n${' '.repeat(CELL)}${printable(clip(error, LONGEST_ERROR))}` : '';
  return `${status.padEnd(CELL)}${printable(`${name}: ${parts.join('; ')}`)}${reason}`;
}

function nameSome(label: string, names: readonly string[]): string[] {
  return names.length > 0 ? [printable(`${label}: ${sentenceText(nameList(names, MOST_NAMED))}`)] : [];
}

export function tierTable(results: readonly TableResult[]): string {
  const { head, rows } = tierCounts(results);
  const line = ([label = '', ...cells]: string[]) =>
    label.padEnd(6) + cells.map((cell) => cell.padStart(CELL)).join('');
  return ['', ...[head, ...rows].map(line)].join('\n');
}

export function runSummary(results: readonly TableResult[], seconds: number, watch?: WatchState): string {
  const cost = watch
    ? `${plural(watch.round, 'round')}, ${formatSpent(watch.spent, watch.budgetBytes)}`
    : formatCost(results.map((each) => each.cost));
  const those = (wanted: (result: TableResult) => unknown) => results.filter(wanted).map(({ name }) => name);
  return [
    '',
    ...changedTables(results).flatMap(({ kind, tables }) =>
      nameSome(
        `Since the last run, ${kind}`,
        tables.map(({ name, change }) => `${name} (${change?.text})`),
      ),
    ),
    ...rootGroups(results).flatMap(({ root, downstream }) => nameSome(`Downstream of ${root}`, downstream)),
    ...nameSome('Sampled', those(isSampled)),
    ...nameSome('No rows', those(hasNoRows)),
    ...nameSome(
      'Blocking',
      those(({ blocking, status }) => blocking && status !== 'PASS' && status !== 'WARN'),
    ),
    `${plural(results.length, 'table')} in ${formatSeconds(seconds)}: ${cost}.`,
  ].join('\n');
}

export function roundSummary(state: WatchState): string {
  const { round, compared, failing, trends, end, nextRoundAt } = state;
  const trendLine = (name: string) => printable(`  ${name}: ${trendText(trends.get(name) ?? [])}`);
  const next = end
    ? WATCH_ENDS[end].text
    : `Next round in ${formatSeconds(Math.max(0, nextRoundAt - Date.now()) / 1000)}`;
  const spent = formatSpent(state.spent, state.budgetBytes);
  const headline = `Round ${round}: ${plural(failing.length, 'table')} failing; ${spent} so far. ${next}.`;
  return [headline, ...(round > 1 ? compared.map(trendLine) : [])].join('\n');
}
