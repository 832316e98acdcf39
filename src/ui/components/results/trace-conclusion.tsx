import { Box } from 'ink';
import { Fragment, memo } from 'react';
import type { Hazard, Trace, TraceRoot } from '../../../model/trace.ts';
import { faultyColumns } from '../../../model/verdicts.ts';
import { sentenceText } from '../../../present/display/sentence.ts';
import { findings } from '../../../present/display/table-findings.ts';
import {
  placeText,
  rootHeadline,
  rootRemarks,
  traceHeadline,
  unreadRemarks,
} from '../../../present/display/trace-findings.ts';
import { ErrorMessage, type Remark, Remarks } from '../remarks.tsx';
import { Dim, Line, Paragraph, Span } from '../text.tsx';
import { causeRemarks, noteRemarks } from './remarks.ts';
import { ColumnFindingLine } from './table-findings.tsx';
import { Inside } from './trace-inside.tsx';

const MOST_COLUMNS = 8;

function hazardRemarks(hazard: Hazard): Remark[] {
  const { code, advice, likely } = hazard;
  return [
    {
      label: 'SQL',
      text: `${placeText(hazard)}${likely ? ', the likely line' : ''}`,
      tone: likely ? 'warn' : undefined,
    },
    { text: code.trim(), tone: 'accent' },
    { text: advice },
  ];
}

function Root({ root, trace }: { readonly root: TraceRoot; readonly trace: Trace }) {
  const { result, inside } = root;
  // The step is known where the hazards are only suspected.
  const hazards = inside?.step ? [] : root.hazards;
  const suspects = (likely: boolean) =>
    hazards.filter((hazard) => Boolean(hazard.likely) === likely).flatMap(hazardRemarks);
  return (
    <Box flexDirection="column">
      <Line>
        <Span tone="bad">{sentenceText(rootHeadline(root))}</Span>
        <Dim>: {findings(result)}</Dim>
      </Line>
      {inside && (
        <Box flexDirection="column" marginBottom={1}>
          <Inside inside={inside} />
        </Box>
      )}
      <Remarks remarks={[...suspects(true), ...causeRemarks(result.causes)]} />
      {faultyColumns(result)
        .filter(({ name }) => root.columns.includes(name) && name !== inside?.step?.column)
        .slice(0, MOST_COLUMNS)
        .map((column) => (
          <Fragment key={column.name}>
            <ColumnFindingLine column={column} />
            <Remarks remarks={causeRemarks(column.causes.slice(0, 1))} />
          </Fragment>
        ))}
      <Remarks remarks={[...suspects(false), ...noteRemarks(rootRemarks(root, trace))]} />
    </Box>
  );
}

type Props = { readonly trace: Trace; readonly first?: TraceRoot };

/** The models that a trace blames, starting with `first`, or why it blames none. */
export const TraceConclusion = memo(function TraceConclusion({ trace, first }: Props) {
  const { target, roots } = trace;
  if (roots.length > 0) {
    return (
      <Box flexDirection="column" rowGap={1}>
        {roots
          .toSorted((a, b) => Number(b === first) - Number(a === first))
          .map((root) => (
            <Root key={root.id} root={root} trace={trace} />
          ))}
        <Remarks remarks={noteRemarks(unreadRemarks(trace))} />
      </Box>
    );
  }
  const headline = sentenceText(traceHeadline(trace));
  if (target.state === 'agrees')
    return <Paragraph tone="good">{`${headline}, so there is nothing to trace.`}</Paragraph>;
  return <ErrorMessage>{`${headline}: ${target.reason}`}</ErrorMessage>;
});
