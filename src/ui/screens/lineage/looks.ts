// What a trace looks like as a graph. Every state has a mark and a word, so that none depends on colour.
import type { Trace, TraceRoot, TraceStep } from '../../../model/trace.ts';
import { STEP_MARKS, type StepMark } from '../../components/marks.tsx';
import type { Looks } from '../../graph/draw.ts';
import type { GraphNode } from '../../graph/layout.ts';
import { widest, widthOf } from '../../text/width.ts';

const WIDEST_NAME = 32;
/** The cursor, the mark and a space. */
const BEFORE_NAME = 3;
/** A frame, and a space before its right side. */
const FRAME = 3;
const WIDEST_WORD = widest(Object.values(STEP_MARKS).map(({ word }) => word));

export function markOf({ id, state, cleared }: TraceStep, { roots }: Trace): StepMark {
  return STEP_MARKS[roots.some((root) => root.id === id) ? 'root' : (cleared ?? state)];
}

/** No size depends on a state, so the graph stays put while it is compared. */
export function graphOf(steps: readonly TraceStep[], framed: boolean): GraphNode[] {
  return steps.map(({ id, table, parents }) => {
    const name = Math.min(WIDEST_NAME, widthOf(table));
    return framed
      ? { id, parents, width: BEFORE_NAME + Math.max(name, WIDEST_WORD) + FRAME, height: 4 }
      : { id, parents, width: BEFORE_NAME + name, height: 1 };
  });
}

/** The ids of a root and of the tables through which its difference reaches the target. */
export function pathOfBlame({ id: root, explains }: TraceRoot, { steps, target }: Trace): Set<string> {
  const reached = new Set([root]);
  for (const { id, table, parents, state } of steps) {
    const passesOn = explains.includes(table) || state === 'unchecked' || state === 'error';
    if (passesOn && parents.some((parent) => reached.has(parent))) reached.add(id);
  }
  const path = new Set(reached.has(target.id) ? [target.id] : []);
  for (const { id, parents } of steps.toReversed()) {
    if (path.has(id)) for (const parent of parents) if (reached.has(parent)) path.add(parent);
  }
  return path;
}

export function looksOf(trace: Trace, selected: string | undefined, framed: boolean): Looks {
  const steps = new Map(trace.steps.map((step) => [step.id, step]));
  const paths = trace.roots.map((root) => pathOfBlame(root, trace));
  const onPath = (...ids: string[]) => paths.some((path) => ids.every((id) => path.has(id)));
  return {
    node({ id }) {
      const step = steps.get(id) ?? trace.target;
      const { glyph, word, tone } = markOf(step, trace);
      const name =
        id === selected
          ? { text: `›${glyph} ${step.table}`, tone: 'cursor' as const }
          : { text: ` ${glyph} ${step.table}`, tone };
      if (!framed) return { lines: [name] };
      return { lines: [name, { text: ' '.repeat(BEFORE_NAME) + word, tone }], frame: { tone, heavy: onPath(id) } };
    },
    edge({ from, to }) {
      if (onPath(from, to)) return { tone: 'bad', heavy: true };
      return { tone: from === selected || to === selected ? 'accent' : 'dim' };
    },
  };
}
