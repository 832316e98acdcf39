import { rowsAtStake } from '../model/damage.ts';
import type { Report } from '../model/result.ts';
import type { Trace, TraceRoot } from '../model/trace.ts';
import { agrees, worstFirst } from '../model/verdicts.ts';
import { jsonReport } from './json.ts';
import { markdownOutline } from './markdown.ts';
import { traceOutline } from './outline/trace.ts';
import { type ReportFormat, renderReport } from './render.ts';

function rootSummary({ table, file, result, explains, downstream, unverified, hazards }: TraceRoot) {
  const columns = result.columns
    .filter(({ verdict }) => !agrees(verdict))
    .sort(worstFirst(rowsAtStake(result)))
    .map(({ name, verdict, differing_rows, causes }) => ({ name, verdict, differing_rows, causes }));
  const unchecked = unverified.map((step) => step.table);
  return { table, file, columns, causes: result.causes, explains, downstream, unchecked, hazards };
}

/** Every format but Markdown is an ordinary report of the tables that were compared; JSON adds `trace` to it. */
export async function renderTrace(
  trace: Trace,
  heading: Omit<Report, 'tables'>,
  format: ReportFormat,
): Promise<string> {
  if (format === 'md') return markdownOutline(traceOutline(trace));
  const rootOf = (name: string) => trace.roots.find((root) => root.table === name || root.explains.includes(name));
  const tables = trace.steps.flatMap(({ table, result }) => (result ? { ...result, root: rootOf(table)?.table } : []));
  if (format !== 'json') return renderReport({ ...heading, tables }, format);
  const tableOf = new Map(trace.steps.map(({ id, table }) => [id, table]));
  const steps = trace.steps.map(({ table, state, reason, parents }) => ({
    table,
    state,
    reason,
    parents: parents.map((id) => tableOf.get(id)),
  }));
  const summary = { table: trace.target.table, state: trace.target.state, roots: trace.roots.map(rootSummary), steps };
  return jsonReport({ ...heading, trace: summary, tables });
}
