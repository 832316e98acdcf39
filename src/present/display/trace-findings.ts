import type { Hazard, Trace, TraceRoot, TraceStep } from '../../model/trace.ts';
import { oddNames } from './odd-names.ts';
import { code, nameList, prose, type Sentence, strong } from './sentence.ts';
import { findings } from './table-findings.ts';

export function rootHeadline({ table }: TraceRoot): Sentence {
  return [code(table), ' is the first to diverge'];
}

export function traceHeadline({ target, roots }: Trace): Sentence {
  const table = code(target.table);
  const [first] = roots;
  const starts = nameList(roots.map((root) => root.table));
  if (target.state === 'agrees') return [table, ' agrees'];
  if (!first) return [table, ' could not be compared'];
  if (target.state !== 'diverges') return [table, ' could not be compared; upstream, divergence starts at ', ...starts];
  return first.id === target.id ? rootHeadline(first) : [table, ' diverges, starting at ', ...starts];
}

function parentsRemark({ id, unverified }: TraceRoot, { steps }: Trace): Sentence {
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

/** What lies above a root, and what below. */
export function rootRemarks(root: TraceRoot, trace: Trace): Sentence[] {
  const { explains, downstream } = root;
  const remarks = [parentsRemark(root, trace)];
  if (explains.length > 0) remarks.push([strong('Explains'), ': ', ...nameList(explains)]);
  if (downstream.length > 0) remarks.push(['Also downstream, not compared: ', ...nameList(downstream)]);
  return remarks;
}

export function stepFindings({ reason, result }: TraceStep): Sentence {
  return result
    ? [findings(result), ...(result.error ? prose(`: ${result.error}`, oddNames(result)) : [])]
    : prose(reason ?? '');
}

export function hazardPlace({ file, line }: Hazard): string {
  return `${file}:${line}`;
}
