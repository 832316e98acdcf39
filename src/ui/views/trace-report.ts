import type { Hazard, Trace, TraceRoot } from '../../model/trace.ts';
import { atFault, worstFirst } from '../../model/verdicts.ts';
import { differingRows, findings } from '../../reports/outline/findings.ts';
import { BLANK, dim, joined, type Line, strong, toned, wrap } from '../text/line.ts';
import { causeLines, margin } from './findings.ts';
import { errorLines, verdictMark } from './marks.ts';

const MOST_COLUMNS = 8;

function hazardLines({ file, line, code, advice, likely }: Hazard, width: number): Line[] {
  return [
    ...wrap(`${file}:${line}${likely ? ', the likely line' : ''}`, width, {
      lead: margin('SQL'),
      tone: likely ? 'warn' : undefined,
    }),
    ...wrap(code.trim(), width, { lead: margin(''), tone: 'accent' }),
    ...wrap(advice, width, { lead: margin('') }),
  ];
}

function rootLines(root: TraceRoot, width: number): Line[] {
  const { table, result, hazards, unverified } = root;
  const columns = result.columns.filter(atFault).sort(worstFirst).slice(0, MOST_COLUMNS);
  const listed = (title: string, names: readonly string[]) =>
    names.length > 0 ? wrap(`${title} ${names.join(', ')}`, width, { lead: margin('') }) : [];
  return [
    [toned('bad', `${table} is the first to diverge`), dim(`: ${findings(result)}`)],
    ...hazards.filter(({ likely }) => likely).flatMap((hazard) => hazardLines(hazard, width)),
    ...causeLines(result.causes, width),
    ...columns.flatMap((column) => [
      joined([
        [strong(column.name)],
        [verdictMark(column.verdict)],
        column.differing_rows > 0 && [`differing rows: ${differingRows(column)}`],
      ]),
      ...causeLines(column.causes.slice(0, 1), width),
    ]),
    ...hazards.filter(({ likely }) => !likely).flatMap((hazard) => hazardLines(hazard, width)),
    ...listed('It explains', root.explains),
    ...listed('It also feeds', root.downstream),
    ...listed(
      'The fault may also lie in what could not be checked:',
      unverified.map((step) => step.table),
    ),
  ];
}

export function conclusionLines({ target, roots }: Trace, width: number): Line[] {
  if (roots.length > 0)
    return roots.flatMap((root, index) => [...(index > 0 ? [BLANK] : []), ...rootLines(root, width)]);
  if (target.state === 'agrees')
    return wrap(`${target.table} agrees, so there is nothing to trace.`, width, { tone: 'good' });
  return errorLines(`${target.table} could not be compared: ${target.reason}`, width);
}
