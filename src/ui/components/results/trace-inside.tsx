// The search inside a root: its cuts, and the step of SQL that they lead to.
import { Box } from 'ink';
import { SIDES, type Side } from '../../../model/sides.ts';
import type { Bisection, Cut, FaultyStep, SqlPlace } from '../../../model/trace.ts';
import { sentenceText } from '../../../present/display/sentence.ts';
import { bisectionCost, NO_SUCH_SQL, placeText, stepHeadline } from '../../../present/display/trace-findings.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { tail, widest, wrapped } from '../../text/width.ts';
import { Room } from '../layout/area.tsx';
import { Mark, STEP_MARKS } from '../marks.tsx';
import { Labelled, type Remark, Remarks } from '../remarks.tsx';
import { Dim, Line, Paragraph, Span } from '../text.tsx';
import { ExampleLines } from './column-parts.tsx';
import { causeRemarks } from './remarks.ts';
import { ExampleKeys } from './table-findings.tsx';

const GUTTER = 3;
const ROOMY_HALF = 40;
const MOST_EXAMPLES = 3;
const MOST_CUTS = 8;

/** Of many, only those that were run. */
function Cuts({ cuts }: { readonly cuts: readonly Cut[] }) {
  const shown = cuts.length > MOST_CUTS ? cuts.filter(({ state }) => state !== 'not_compared') : cuts;
  return (
    <Box flexWrap="wrap" columnGap={2}>
      {shown.map(({ name, state, cleared }, index) => (
        <Line key={index}>
          <Mark {...STEP_MARKS[cleared ? 'unrelated' : state]} word={name} />
        </Line>
      ))}
    </Box>
  );
}

/** Tabs would be spelled out. */
const codeOf = (place: SqlPlace | undefined) => place?.code.replaceAll('\t', '  ') || NO_SUCH_SQL;

function Expression({ side, place }: { readonly side: Side; readonly place: SqlPlace | undefined }) {
  const { width } = useRoom();
  return (
    <Box width={width} flexDirection="column">
      <Line>
        <Span tone={side}>{side}</Span> <Dim>{place && tail(placeText(place), width - side.length - 1)}</Dim>
      </Line>
      <Paragraph tone={place?.code ? side : 'dim'}>{codeOf(place)}</Paragraph>
    </Box>
  );
}

/** Side by side, unless room is short and that would break their lines. */
function Expressions({ step }: { readonly step: FaultyStep }) {
  const { width } = useRoom();
  const half = (width - GUTTER) >> 1;
  const beside = half >= ROOMY_HALF || widest(SIDES.flatMap((side) => wrapped(codeOf(step[side]), width))) <= half;
  return (
    <Box flexDirection={beside ? 'row' : 'column'} columnGap={GUTTER} marginY={1}>
      <Room width={beside ? half : width}>
        {SIDES.map((side) => (
          <Expression key={side} side={side} place={step[side]} />
        ))}
      </Room>
    </Box>
  );
}

function Step({ step }: { readonly step: FaultyStep }) {
  const { result, corner } = step;
  const column = result.columns.find(({ name }) => name === step.column);
  const advice: Remark[] = corner
    ? [{ label: 'Why', text: corner.advice }]
    : causeRemarks(column?.causes ?? result.causes);
  return (
    <>
      <Expressions step={step} />
      <Remarks remarks={advice} />
      {column ? (
        <ExampleLines examples={column.examples.slice(0, MOST_EXAMPLES)} keyColumns={result.key?.columns ?? []} />
      ) : (
        <ExampleKeys result={result} />
      )}
    </>
  );
}

export function Inside({ inside }: { readonly inside: Bisection }) {
  const { cuts, step, stopped } = inside;
  const cost = bisectionCost(inside);
  return (
    <>
      {step && <Remarks remarks={[{ label: 'Step', text: sentenceText(stepHeadline(step)), tone: 'bad' }]} />}
      {stopped && <Remarks remarks={[{ label: 'Step', text: stopped, tone: 'warn' }]} />}
      {cuts.length > 0 && (
        <Labelled label="Cuts">
          <Cuts cuts={cuts} />
        </Labelled>
      )}
      {cost && <Remarks remarks={[{ label: 'Cost', text: cost, tone: 'dim' }]} />}
      {step && <Step step={step} />}
    </>
  );
}
