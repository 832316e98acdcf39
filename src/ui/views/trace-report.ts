import type { Hazard, Trace, TraceRoot } from '../../model/trace.ts';
import { faultyColumns } from '../../model/verdicts.ts';
import { rowsDifferText } from '../../present/display/column-findings.ts';
import { sentenceText } from '../../present/display/sentence.ts';
import { findings } from '../../present/display/table-findings.ts';
import { hazardPlace, rootHeadline, rootRemarks, traceHeadline } from '../../present/display/trace-findings.ts';
import { BLANK, dim, joined, type Line, strong, toned, wrap } from '../text/line.ts';
import { causeLines, margin, noteLines } from './margin-lines.ts';
import { errorLines, verdictMark } from './marks.ts';

const MOST_COLUMNS = 8;

function hazardLines(hazard: Hazard, width: number): Line[] {
  const { code, advice, likely } = hazard;
  return [
    ...wrap(`${hazardPlace(hazard)}${likely ? ', the likely line' : ''}`, width, {
      lead: margin('SQL'),
      tone: likely ? 'warn' : undefined,
    }),
    ...wrap(code.trim(), width, { lead: margin(''), tone: 'accent' }),
    ...wrap(advice, width, { lead: margin('') }),
  ];
}

function rootLines(root: TraceRoot, trace: Trace, width: number): Line[] {
  const { result, hazards } = root;
  const columns = faultyColumns(result).slice(0, MOST_COLUMNS);
  return [
    [toned('bad', sentenceText(rootHeadline(root))), dim(`: ${findings(result)}`)],
    ...hazards.filter(({ likely }) => likely).flatMap((hazard) => hazardLines(hazard, width)),
    ...causeLines(result.causes, width),
    ...columns.flatMap((column) => [
      joined([
        [strong(column.name)],
        [verdictMark(column.verdict)],
        column.differing_rows > 0 && [rowsDifferText(column)],
      ]),
      ...causeLines(column.causes.slice(0, 1), width),
    ]),
    ...hazards.filter(({ likely }) => !likely).flatMap((hazard) => hazardLines(hazard, width)),
    ...noteLines(rootRemarks(root, trace), width),
  ];
}

export function conclusionLines(trace: Trace, width: number): Line[] {
  const { target, roots } = trace;
  if (roots.length > 0)
    return roots.flatMap((root, index) => [...(index > 0 ? [BLANK] : []), ...rootLines(root, trace, width)]);
  const headline = sentenceText(traceHeadline(trace));
  if (target.state === 'agrees') return wrap(`${headline}, so there is nothing to trace.`, width, { tone: 'good' });
  return errorLines(`${headline}: ${target.reason}`, width);
}
