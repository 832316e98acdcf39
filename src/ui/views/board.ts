import type { WatchEnd } from '../../engine/gate/watch.ts';
import { formatBytes, formatCount, formatSeconds, formatUsd, plural, pointText } from '../../model/format.ts';
import type { TrendPoint } from '../../model/gate.ts';
import type { Status } from '../../model/result.ts';
import { findings, WORST_STATUS_FIRST } from '../../reports/outline/findings.ts';
import { changeText } from '../../reports/outline/table.ts';
import type { Board, BoardEntry } from '../state/board.ts';
import type { Field } from '../text/grid.ts';
import { dim, exactly, joined, type Line, toned, widest, wrap } from '../text/line.ts';
import { progressBar, uprightBars } from './charts.ts';
import { STATUS_TONES, STATUS_WIDTH, statusMark } from './marks.ts';
import { activity, elapsed } from './table-summary.ts';

const TREND_WIDTH = 8;

/** A table with no verdict may yet be bad, so it stands before those that pass. */
export function statusRank(status: Status | undefined): number {
  return status ? WORST_STATUS_FIRST.indexOf(status) : WORST_STATUS_FIRST.indexOf('PASS') - 0.5;
}

export function worstFirst(entries: readonly BoardEntry[]): BoardEntry[] {
  const share = ({ verdict, trend }: BoardEntry) => (verdict && trend.at(-1)?.drift?.share) || 0;
  return entries.toSorted(
    (a, b) =>
      statusRank(a.verdict?.status) - statusRank(b.verdict?.status) ||
      (a.tier ?? 1) - (b.tier ?? 1) ||
      share(b) - share(a),
  );
}

/** The share of differing rows in the latest runs, oldest first: a dot for none, and `?` where it was not measured. */
export function trendLine(trend: readonly TrendPoint[]): Line {
  const points = trend.slice(-TREND_WIDTH);
  const [bars = ''] = uprightBars(
    points.map(({ drift }) => drift?.share ?? 0),
    1,
  );
  return points.map(({ status, drift }, index) =>
    toned(STATUS_TONES[status], drift ? bars[index]?.trim() || '·' : '?'),
  );
}

export function trendField<Item>(trendOf: (item: Item) => readonly TrendPoint[]): Field<Item> {
  return { title: 'TREND', width: TREND_WIDTH, drop: 4, cell: (item) => trendLine(trendOf(item)) };
}

function found({ run, verdict }: BoardEntry): Line {
  if (run.progress && run.comparison) return [...progressBar(run.progress.fraction, 6), ' ', ...activity(run)];
  if (!verdict) return [];
  const { change, error } = verdict;
  const moved = change &&
    change.kind !== 'same' && [toned(['fixed', 'better'].includes(change.kind) ? 'good' : 'bad', changeText(change))];
  return joined([moved, [dim(error ?? findings(verdict))]]);
}

function state({ run, verdict }: BoardEntry) {
  if (verdict) return statusMark(verdict.status);
  if (!run.progress) return dim('· stopped');
  return run.comparison ? toned('accent', '● running') : dim('· queued');
}

export function boardFields(entries: readonly BoardEntry[], width: number): (Field<BoardEntry> | false)[] {
  return [
    {
      title: 'TABLE',
      width: Math.min(Math.floor(width / 3), widest(entries.map(({ name }) => name))),
      cell: ({ name }) => name,
    },
    { title: 'TIER', width: 4, align: 'right', drop: 3, cell: ({ tier }) => String(tier ?? '-') },
    { title: 'VERDICT', width: STATUS_WIDTH, cell: state },
    entries.some(({ trend }) => trend.length > 1) && trendField(({ trend }) => trend),
    { title: 'FOUND', width: 26, grow: true, drop: 1, cell: found },
    {
      title: 'TIME',
      width: 10,
      align: 'right',
      drop: 5,
      cell: ({ run, verdict }) => dim(run.comparison || (verdict && !run.progress) ? elapsed(run) : ''),
    },
  ];
}

export function tallyLine(statuses: readonly (Status | undefined)[]): Line {
  const count = (status?: Status) => statuses.filter((each) => each === status).length;
  return joined([
    ...WORST_STATUS_FIRST.map(
      (status) => count(status) > 0 && [toned(STATUS_TONES[status], `${formatCount(count(status))} ${status}`)],
    ),
    count() > 0 && [dim(`${formatCount(count())} without a verdict`)],
  ]);
}

/** The table under the cursor, in two lines. */
export function entryLines(entry: BoardEntry | undefined, width: number): Line[] {
  const verdict = entry?.verdict;
  if (!verdict) return exactly(2, []);
  const parts = [
    verdict.error ?? findings(verdict),
    verdict.root && verdict.root !== verdict.name && `starts upstream, at ${verdict.root}`,
    entry.trend.length > 1 && `trend ${entry.trend.slice(-4).map(pointText).join(' → ')}`,
  ];
  return exactly(2, wrap(parts.filter(Boolean).join(' · '), width));
}

const WATCH_ENDS: Record<WatchEnd, Line> = {
  passed: [toned('good', 'Watch ended: nothing is left to fix')],
  empty: [toned('warn', 'Watch ended: only tables with no rows are left')],
  budget: [toned('warn', 'Watch ended: another round would pass the scan budget')],
  rounds: [toned('warn', 'Watch ended')],
  stopped: [toned('warn', 'Watch stopped')],
};

export function watchLine({ watch, running }: Board): Line {
  if (!watch) return [];
  const { state } = watch;
  const wait = Math.ceil(((state?.nextRoundAt ?? 0) - Date.now()) / 1000);
  const round = (state?.round ?? 0) + 1;
  const going = [
    toned('accent', wait > 0 ? `Watching: round ${round} in ${formatSeconds(wait)}` : `Watching: round ${round}`),
  ];
  const { queries = 0, bytesScanned = 0, usd = 0 } = state?.spent ?? {};
  return joined([
    state?.end ? WATCH_ENDS[state.end] : running ? going : WATCH_ENDS.stopped,
    state?.end && [plural(state.round, 'round')],
    queries > 0 && [`${formatCount(queries)} queries so far`],
    state && bytesScanned > 0 && [`${formatBytes(bytesScanned)} of ${formatBytes(state.budgetBytes)}`],
    usd > 0 && [formatUsd(usd)],
  ]);
}
