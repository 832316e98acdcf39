import { formatCount, formatShare } from '../../model/format.ts';
import type { TableResult } from '../../model/result.ts';
import { SIDES } from '../../model/sides.ts';
import { faultyColumns } from '../../model/verdicts.ts';
import { type Sentence, sentenceText } from '../../present/display/sentence.ts';
import { findings, scopeLabels } from '../../present/display/table-findings.ts';
import { caveats, tableRemarks } from '../../present/display/table-remarks.ts';
import { formatSeconds } from '../../present/display/time.ts';
import { keyOf } from '../keys.ts';
import { secondsOf, type TableRun } from '../state/table-run.ts';
import { atMost, clipLine, dim, joined, type Line, spread, toned, widthOf } from '../text/line.ts';
import { progressBar } from './charts.ts';
import { keyCountsLine, margin } from './margin-lines.ts';
import { errorLines, statusMark } from './marks.ts';

const MOST_NAMED = 12;
const MOST_ERROR_LINES = 6;

/** What a comparison that is under way is doing, or which side it waits for. */
export function activity({ progress }: TableRun): Line {
  const waiting = SIDES.flatMap((side) => (progress?.waiting[side] ? `${side} is ${progress.waiting[side]}` : []));
  return waiting.length > 0 ? [toned('warn', waiting.join(', '))] : [progress?.step ?? ''];
}

export function elapsed(run: TableRun): string {
  return formatSeconds(run.progress ? Math.floor(secondsOf(run)) : secondsOf(run));
}

/** Cuts `left` so that `right` always shows. */
function withEdge(left: Line, right: Line, width: number): Line {
  return spread(clipLine(left, Math.max(width / 2, width - widthOf(right) - 2)), right, width);
}

function headline(run: TableRun, width: number): Line {
  const { result, progress } = run;
  const faulty = faultyColumns(result)
    .slice(0, MOST_NAMED)
    .map(({ name }) => name);
  const named = faulty.length > 0 && [toned('bad', faulty.join(', '))];
  if (!progress)
    return withEdge(
      [statusMark(result.status), '  ', ...joined([[findings(result)], named])],
      [dim(elapsed(run))],
      width,
    );
  const judged = progress.columns.length > 0 && [`${result.columns.length}/${progress.columns.length} columns`];
  const labels = scopeLabels(result).map((label) => [toned('warn', label)]);
  const state = joined([activity(run), judged, ...labels, named]);
  return withEdge(
    [...progressBar(progress.fraction, Math.min(20, width >> 2)), ' ', ...state],
    [dim(elapsed(run))],
    width,
  );
}

function rowsLine({ rows }: TableResult): Line {
  if (!rows) return [dim('-')];
  const gap = rows.new - rows.old;
  const share = rows.old > 0 ? `, ${formatShare(Math.abs(gap) / rows.old)}` : '';
  return [
    ...joined(SIDES.map((side) => [formatCount(rows[side]), dim(` ${side}`)])),
    toned('bad', gap === 0 ? '' : `  (${formatCount(Math.abs(gap))} ${gap > 0 ? 'more' : 'fewer'}${share})`),
  ];
}

/** All the notes on a table, in the order that they are shown. */
export function remarksOf(result: TableResult): Sentence[] {
  return [...caveats(result), ...tableRemarks(result)];
}

function remarkLine(result: TableResult, width: number): Line {
  const [first, ...others] = [...result.causes.map(({ evidence }) => evidence), ...remarksOf(result).map(sentenceText)];
  if (first === undefined) return [];
  const line = [...margin(result.causes.length > 0 ? 'Why' : 'Note'), first];
  const whole = others.length === 0 && result.causes.length === 0 && widthOf(line) <= width;
  return whole ? line : withEdge(line, [toned('accent', keyOf('unmatched')), dim(' more')], width);
}

/** As tall before the results as after, so that the list under it stays put. */
export function summaryLines(run: TableRun, keyOrigin: string, width: number): Line[] {
  const { result, progress } = run;
  const { key, error } = result;
  const origin = toned(key?.source === 'guessed' ? 'warn' : 'dim', `(${keyOrigin})`);
  return [
    headline(run, width),
    ...(error && !progress ? atMost(MOST_ERROR_LINES, errorLines(error, width)) : []),
    [...margin('Rows'), ...rowsLine(result)],
    [
      ...margin('Key'),
      ...(key ? [...clipLine([key.columns.join(', ')], width - 9 - keyOrigin.length), ' ', origin] : [dim('-')]),
    ],
    [...margin(''), ...(key ? keyCountsLine(key) : [])],
    remarkLine(result, width),
  ];
}
