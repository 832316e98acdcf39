import { formatCost, formatCount, plural } from '../../model/format.ts';
import type { Trace, TraceRoot, TraceStep } from '../../model/trace.ts';
import {
  type Block,
  code,
  commaSeparated,
  grid,
  type Limits,
  type Line,
  list,
  paragraph,
  prose,
  section,
  strong,
  UNLIMITED,
  upTo,
} from '../document.ts';
import { hazardLine } from './corners.ts';
import { findings } from './findings.ts';
import type { Outline } from './report.ts';
import { caveatsOfPasses, tableDetail } from './table.ts';

const LIMITS: Limits = { ...UNLIMITED, listedColumns: 40, explainedColumns: 5 };
const MOST_HAZARDS = 20;

const names = (tables: readonly string[]) => commaSeparated(tables.map((table) => code(table)));

function title({ target, roots }: Trace): Line {
  const table = code(target.table);
  const first = names(roots.map((root) => root.table));
  if (target.state === 'agrees') return [table, ' agrees'];
  if (roots.length === 0) return [table, ' could not be compared'];
  if (target.state !== 'diverges') return [table, ' could not be compared; upstream, divergence starts at ', ...first];
  return roots[0]?.id === target.id
    ? [table, ' is the first to diverge']
    : [table, ' diverges, starting at ', ...first];
}

function parentsLine({ id, unverified }: TraceRoot, { steps }: Trace): Line {
  if (unverified.length > 0) {
    const unknown = unverified.flatMap(({ table, state, reason }, index) => [
      index > 0 ? ', ' : '',
      code(table),
      ` (${state === 'error' ? 'failed' : reason})`,
    ]);
    return [strong('Unchecked'), ': the fault may also be in ', ...unknown, '.'];
  }
  const hasParents = steps.some((step) => step.id === id && step.parents.length > 0);
  return [hasParents ? 'Its parents agree.' : 'It has no parents: the data differs before any model reads it.'];
}

function rootSection(root: TraceRoot, trace: Trace): Block[] {
  const { table, file, result, explains, downstream, hazards } = root;
  const facts: Line[] = [[...(file ? [code(file), ': '] : []), `${findings(result)}.`], parentsLine(root, trace)];
  if (explains.length > 0) facts.push([strong('Explains'), ': ', ...names(explains)]);
  if (downstream.length > 0) facts.push(['Also downstream, not compared: ', ...names(downstream)]);
  return section(
    [code(table)],
    [
      ...list(facts),
      ...section(['Hazards in the SQL'], upTo(MOST_HAZARDS, hazards.map(hazardLine), list)),
      ...section(['What differs'], tableDetail(result, LIMITS)),
    ],
  );
}

function stepRow({ table, state, reason, result }: TraceStep) {
  const finding = result
    ? [findings(result), ...(result.error ? prose(`: ${result.error}`) : [])]
    : prose(reason ?? '');
  return [code(table), state, finding];
}

export function traceOutline(trace: Trace): Outline {
  const reached = trace.steps.filter(({ state }) => state !== 'not_compared').reverse();
  const results = reached.flatMap(({ result }) => result ?? []);
  const partial = caveatsOfPasses(results.filter(({ status }) => status === 'PASS'));
  const extent = `Compared ${formatCount(results.length)} of the ${plural(trace.steps.length, 'table')} in its lineage.`;
  const cost = results.length > 0 ? ` Cost: ${formatCost(results.map((result) => result.cost))}.` : '';
  return {
    title: title(trace),
    blocks: [
      ...trace.roots.flatMap((root) => rootSection(root, trace)),
      ...section(
        ['The way upstream'],
        [...grid(['Table', 'State', 'Finding'], reached.map(stepRow)), ...list(partial), paragraph(extent + cost)],
      ),
    ],
  };
}
