import { rowsAtStake } from '../model/damage.ts';
import type { Report, TableResult } from '../model/result.ts';
import { SIDES } from '../model/sides.ts';
import type { FaultyStep, Trace, TraceRoot } from '../model/trace.ts';
import { followsKeys, worstFirst } from '../model/verdicts.ts';
import { sentenceText } from '../present/display/sentence.ts';
import { inOneLine, stepHeadline } from '../present/display/trace-findings.ts';
import { jsonReport } from './json.ts';
import { markdownOutline } from './markdown.ts';
import { traceOutline } from './outline/trace.ts';
import { type ReportFormat, renderReport } from './render.ts';

function stepSummary({ name, column, old, new: next, alsoChanged, corner, result }: FaultyStep) {
  const examples = result.columns.find((each) => each.name === column)?.examples;
  return {
    name,
    line: next.line,
    file: next.file,
    column,
    old,
    new: next,
    also_changed: alsoChanged,
    corner,
    key: result.key?.columns,
    examples,
  };
}

function rootSummary(root: TraceRoot) {
  const { table, file, result, explains, downstream, hazards, inside } = root;
  const columns = result.columns
    .filter((column) => root.columns.includes(column.name) || (root.inRows && followsKeys(column)))
    .sort(worstFirst(rowsAtStake(result), result.columns))
    .map(({ name, verdict, differing_rows, causes }) => ({ name, verdict, differing_rows, causes }));
  const unchecked = root.unverified.map((step) => step.table);
  const step = inside?.step && stepSummary(inside.step);
  const search = inside && { step, no_step: inside.stopped, cuts: inside.cuts };
  return { table, file, columns, causes: result.causes, explains, downstream, unchecked, hazards, ...search };
}

function withStepNoted(table: TableResult, { roots }: Trace): TableResult {
  const step = roots.find((root) => root.table === table.name)?.inside?.step;
  if (!step) return table;
  const sql = SIDES.map((side) => `${side}: ${(step[side] && inOneLine(step[side])) || 'nothing'}`).join('; ');
  return {
    ...table,
    notes: [`${sentenceText(stepHeadline(step))} (${sql}). ${step.corner?.advice ?? ''}`.trim(), ...table.notes],
  };
}

/** Every format but Markdown is an ordinary report of the tables that were compared; JSON adds `trace` to it. */
export async function renderTrace(
  trace: Trace,
  heading: Omit<Report, 'tables'>,
  format: ReportFormat,
): Promise<string> {
  if (format === 'md') return markdownOutline(traceOutline(trace));
  const rootOf = (name: string) =>
    trace.roots.find(({ table }) => table === name) ?? trace.roots.find(({ explains }) => explains.includes(name));
  const tables = trace.steps.flatMap(({ table, result }) => (result ? { ...result, root: rootOf(table)?.table } : []));
  if (format !== 'json')
    return renderReport({ ...heading, tables: tables.map((table) => withStepNoted(table, trace)) }, format);
  const tableOf = new Map(trace.steps.map(({ id, table }) => [id, table]));
  const steps = trace.steps.map(({ table, state, reason, cleared, unread, parents }) => ({
    table,
    state,
    reason,
    cleared,
    table_lineage: unread,
    parents: parents.map((id) => tableOf.get(id)),
  }));
  const { target, column } = trace;
  const summary = { table: target.table, column, state: target.state, roots: trace.roots.map(rootSummary), steps };
  return jsonReport({ ...heading, trace: summary, tables });
}
