import type { PropsWithChildren } from 'react';
import { plural } from '../../../model/format.ts';
import type { TableResult } from '../../../model/result.ts';
import type { Trace, TraceStep } from '../../../model/trace.ts';
import { sentenceText } from '../../../present/display/sentence.ts';
import { stepFindings } from '../../../present/display/trace-findings.ts';
import { Area } from '../../components/layout/area.tsx';
import { Pane, useFrameLines, usePaneRoom } from '../../components/layout/pane.tsx';
import { Above, Beside } from '../../components/layout/split.tsx';
import { Mark, STEP_MARKS } from '../../components/marks.tsx';
import { TablePreview } from '../../components/results/table-preview.tsx';
import { Dim, Glyphs, Joined, Line, Span, Spread } from '../../components/text.tsx';
import { draw } from '../../graph/draw.ts';
import { clamp } from '../../graph/layout.ts';
import { beyond, viewAround } from '../../graph/moves.ts';
import { useRoom, useWide } from '../../hooks/use-room.ts';
import { looksOf, markOf } from './looks.ts';
import { COLUMNS_AROUND, type Graph, WIDEST_SHARE } from './use-graph.ts';

const NARROWEST_SHARE = 0.4;
/** The most of a narrow terminal's lines that the graph takes. */
const TALLEST_SHARE = 0.65;
const LOWEST_PREVIEW = 8;
/** The legend and the selected table. */
const LINES_UNDER = 2;

type Props = {
  readonly trace: Trace;
  readonly graph: Graph;
  readonly step: TraceStep | undefined;
};

function Legend({ trace }: Pick<Props, 'trace'>) {
  const used = new Set(trace.steps.map((step) => markOf(step, trace)));
  return (
    <Joined by="  ">
      {Object.values(STEP_MARKS).map((mark) => used.has(mark) && <Mark key={mark.word} {...mark} />)}
    </Joined>
  );
}

function GraphPane({ trace, graph: { layout, framed, list }, step }: Props) {
  const { width, height } = usePaneRoom();
  const room = { width, height: Math.max(1, height - LINES_UNDER) };
  const view = viewAround(layout, list.selected, room);
  const more = beyond(layout, view);
  const mark = step && markOf(step, trace);
  const filter = list.filter && `filter: ${list.filter}`;
  return (
    <Pane title={trace.column === undefined ? 'Lineage' : `Lineage of the column ${trace.column}`} active>
      <Area height={room.height}>
        {draw(layout, looksOf(trace, step?.id, framed), view).map((glyphs, index) => (
          <Line key={index}>
            <Glyphs glyphs={glyphs} />
          </Line>
        ))}
      </Area>
      <Spread right={<Dim>{more && `${more} ${plural(layout.nodes.length, 'table')}`}</Dim>}>
        {!framed && <Legend trace={trace} />}
      </Spread>
      <Spread right={<Dim>{filter}</Dim>}>
        {step ? (
          <Joined>
            <Span tone="strong">{step.table}</Span>
            <Span tone={mark?.tone}>{mark?.word}</Span>
            {sentenceText(stepFindings(step))}
          </Joined>
        ) : (
          <Dim>No table matches.</Dim>
        )}
      </Spread>
    </Pane>
  );
}

/** The graph and, as `children`, what the trace concludes: side by side, or on a narrow terminal one above the other. */
export function LineageView({
  result,
  children,
  ...props
}: PropsWithChildren<Props & { readonly result?: TableResult }>) {
  const { width, height } = useRoom();
  const { layout } = props.graph;
  const pane = <GraphPane {...props} />;
  const lines = layout.height + LINES_UNDER + useFrameLines();
  if (!useWide()) {
    return (
      <Above content={pane} lines={Math.min(lines, Math.floor(height * TALLEST_SHARE))}>
        {children}
      </Above>
    );
  }
  return (
    <Beside share={clamp((layout.width + COLUMNS_AROUND) / width, NARROWEST_SHARE, WIDEST_SHARE)} content={children}>
      {height - lines < LOWEST_PREVIEW ? (
        pane
      ) : (
        <Above content={pane} lines={lines}>
          <Pane title={props.step?.table}>{result && <TablePreview result={result} />}</Pane>
        </Above>
      )}
    </Beside>
  );
}
