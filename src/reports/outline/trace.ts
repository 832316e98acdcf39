import { formatCount, plural } from '../../model/format.ts';
import type { Trace, TraceRoot, TraceStep } from '../../model/trace.ts';
import { formatCost } from '../../present/display/cost.ts';
import { code } from '../../present/display/sentence.ts';
import { findings } from '../../present/display/table-findings.ts';
import { caveats } from '../../present/display/table-remarks.ts';
import { rootRemarks, stepFindings, traceHeadline } from '../../present/display/trace-findings.ts';
import { type Block, grid, type Limits, type Line, list, paragraph, section, UNLIMITED, upTo } from '../document.ts';
import { hazardLine } from './corners.ts';
import type { Outline } from './report.ts';
import { notesOfPasses, tableDetail } from './table.ts';

const LIMITS: Limits = { ...UNLIMITED, listedColumns: 40, explainedColumns: 5 };
const MOST_HAZARDS = 20;

function rootSection(root: TraceRoot, trace: Trace): Block[] {
  const { table, file, result, hazards } = root;
  const facts: Line[] = [[...(file ? [code(file), ': '] : []), `${findings(result)}.`], ...rootRemarks(root, trace)];
  return section(
    [code(table)],
    [
      ...list(facts),
      ...section(['Hazards in the SQL'], upTo(MOST_HAZARDS, hazards.map(hazardLine), list)),
      ...section(['What differs'], tableDetail(result, LIMITS, caveats(result))),
    ],
  );
}

const stepRow = (step: TraceStep) => [code(step.table), step.state, stepFindings(step)];

export function traceOutline(trace: Trace): Outline {
  const reached = trace.steps.filter(({ state }) => state !== 'not_compared').reverse();
  const results = reached.flatMap(({ result }) => result ?? []);
  const unexplained = results.filter(({ name }) => !trace.roots.some(({ table }) => table === name));
  const partial = [
    ...unexplained.flatMap((result) => caveats(result).map((line): Line => [code(result.name), ': ', ...line])),
    ...notesOfPasses(results.filter(({ status }) => status === 'PASS')),
  ];
  const extent = `Compared ${formatCount(results.length)} of the ${plural(trace.steps.length, 'table')} in its lineage.`;
  const cost = results.length > 0 ? ` Cost: ${formatCost(results.map((result) => result.cost))}.` : '';
  return {
    title: traceHeadline(trace),
    blocks: [
      ...trace.roots.flatMap((root) => rootSection(root, trace)),
      ...section(
        ['The way upstream'],
        [...grid(['Table', 'State', 'Finding'], reached.map(stepRow)), ...list(partial), paragraph(extent + cost)],
      ),
    ],
  };
}
