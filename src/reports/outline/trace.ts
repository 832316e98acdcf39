import { formatCount, plural } from '../../model/format.ts';
import type { Bisection, Cut, FaultyStep, Trace, TraceRoot, TraceStep } from '../../model/trace.ts';
import { formatCost } from '../../present/display/cost.ts';
import { oddNames } from '../../present/display/odd-names.ts';
import { code, prose, someOf, strong } from '../../present/display/sentence.ts';
import { findings } from '../../present/display/table-findings.ts';
import { caveats } from '../../present/display/table-remarks.ts';
import {
  bisectionCost,
  NO_SUCH_SQL,
  placeText,
  rootRemarks,
  stepFindings,
  stepHeadline,
  traceHeadline,
  unreadRemarks,
} from '../../present/display/trace-findings.ts';
import { type Block, grid, type Limits, type Line, list, paragraph, section, UNLIMITED, upTo } from '../document.ts';
import { exampleRows } from './column.ts';
import { hazardLine } from './corners.ts';
import { keyDetail } from './keys.ts';
import type { Outline } from './report.ts';
import { notesOfPasses, tableDetail } from './table.ts';

const LIMITS: Limits = { ...UNLIMITED, listedColumns: 40, explainedColumns: 5 };
const MOST_HAZARDS = 20;
const MOST_SQL_LINES = 40;
const NO_OLD_MANIFEST =
  "Set `dbt.old_manifest` to the old project's manifest, and the trace finds the step and the line.";

function sideBySide({ old, new: next }: FaultyStep): Block[] {
  const [before = [], after = []] = [old, next].map((place) =>
    place?.code ? place.code.split('\n').map((line) => (line.trim() ? code(line.trim()) : '')) : [NO_SUCH_SQL],
  );
  const lines = Array.from({ length: Math.max(before.length, after.length) }, (_, at) => [
    before[at] ?? '',
    after[at] ?? '',
  ]);
  const head = [old ? ['Old: ', code(placeText(old))] : 'Old', ['New: ', code(placeText(next))]];
  return upTo(MOST_SQL_LINES, lines, (shown) => grid(head, shown));
}

function stepBlocks(step: FaultyStep): Block[] {
  const { result, corner } = step;
  const column = result.columns.find(({ name }) => name === step.column);
  return [
    paragraph(...stepHeadline(step), '.'),
    ...sideBySide(step),
    ...(corner ? [paragraph(strong('Corner'), ` (${corner.id}): `, ...prose(corner.advice))] : []),
    ...(column ? exampleRows(column, result) : result.key ? keyDetail(result.key, oddNames(result)) : []),
  ];
}

const stateText = ({ state, cleared }: Cut | TraceStep) => (cleared ? 'diverges but is not to blame' : state);

function insideBlocks(inside: Bisection): Block[] {
  const { cuts, step, stopped } = inside;
  const cost = bisectionCost(inside);
  const ran = cuts.filter(({ state }) => state !== 'not_compared').map((cut) => [code(cut.name), ` ${stateText(cut)}`]);
  return [
    ...(step ? stepBlocks(step) : []),
    ...(stopped ? [paragraph(...prose(stopped))] : []),
    ...(cost ? [paragraph(cost, ' ', ...someOf(ran, Infinity), '.')] : []),
  ];
}

function rootSection(root: TraceRoot, trace: Trace): Block[] {
  const { table, file, result, hazards, inside } = root;
  const facts: Line[] = [[...(file ? [code(file), ': '] : []), `${findings(result)}.`], ...rootRemarks(root, trace)];
  // Once the step is known, the hazards elsewhere are beside the point.
  const suspects = inside?.step ? [] : hazards;
  return section(
    [code(table)],
    [
      ...list(inside || !file?.endsWith('.sql') ? facts : [...facts, prose(NO_OLD_MANIFEST)]),
      ...section(['The step of SQL'], inside ? insideBlocks(inside) : []),
      ...section(['Hazards in the SQL'], upTo(MOST_HAZARDS, suspects.map(hazardLine), list)),
      ...section(['What differs'], tableDetail(result, LIMITS, caveats(result))),
    ],
  );
}

function stepRow(step: TraceStep, { target, column }: Trace) {
  const state = step === target && column !== undefined ? [code(column), ` ${step.state}`] : stateText(step);
  return [code(step.table), state, stepFindings(step)];
}

export function traceOutline(trace: Trace): Outline {
  const reached = trace.steps.filter(({ state }) => state !== 'not_compared').reverse();
  const results = reached.flatMap(({ result }) => result ?? []);
  const unexplained = results.filter(({ name }) => !trace.roots.some(({ table }) => table === name));
  const partial = [
    ...unreadRemarks(trace),
    ...unexplained.flatMap((result) => caveats(result).map((line): Line => [code(result.name), ': ', ...line])),
    ...notesOfPasses(results.filter(({ status }) => status === 'PASS')),
  ];
  const extent = `Compared ${formatCount(results.length)} of the ${plural(trace.steps.length, 'table')} in its lineage.`;
  const cuts = trace.roots.flatMap(({ inside }) => inside?.cuts ?? []);
  const costs = [...results, ...cuts].flatMap(({ cost }) => cost ?? []);
  const cost = costs.length > 0 ? ` Cost: ${formatCost(costs)}.` : '';
  return {
    title: traceHeadline(trace),
    blocks: [
      ...trace.roots.flatMap((root) => rootSection(root, trace)),
      ...section(
        ['The way upstream'],
        [
          ...grid(
            ['Table', 'State', 'Finding'],
            reached.map((step) => stepRow(step, trace)),
          ),
          ...list(partial),
          paragraph(extent + cost),
        ],
      ),
    ],
  };
}
