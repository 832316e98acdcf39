import type { StepState, Trace, TraceStep } from '../../model/trace.ts';
import { sentenceText } from '../../present/display/sentence.ts';
import { hazardPlace, stepFindings } from '../../present/display/trace-findings.ts';
import { traceTable } from '../../project/trace.ts';
import type { Action, Actions } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import type { ExplorerSession } from '../state/explorer-session.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import { Scroller } from '../state/scroller.ts';
import type { Task } from '../state/task.ts';
import type { Size } from '../terminal.ts';
import { dim, type Span, toned, widest } from '../text/line.ts';
import { taskLines } from '../views/marks.ts';
import { conclusionLines } from '../views/trace-report.ts';
import { ComparisonScreen } from './comparison.ts';

type Branch = { readonly twigs: string; readonly step: TraceStep };

const DEEPEST_INDENT = 24;

const STATES: Record<StepState, Span> = {
  not_compared: dim('· not compared'),
  comparing: toned('accent', '● comparing'),
  agrees: toned('good', '✓ agrees'),
  diverges: toned('bad', '✗ diverges'),
  unchecked: toned('warn', '○ unchecked'),
  error: toned('warn', '! error'),
};

/** The target with what it is built from under it. A table that feeds several others is listed once. */
function treeOf({ target, steps }: Trace): Branch[] {
  const unlisted = new Map(steps.map((step) => [step.id, step]));
  const branches: Branch[] = [];
  const waiting = [{ step: target, twigs: '', trunk: '' }];
  for (let branch = waiting.pop(); branch; branch = waiting.pop()) {
    const { step, twigs, trunk } = branch;
    branches.push({ step, twigs: twigs.slice(-DEEPEST_INDENT) });
    const parents = step.parents.flatMap((id) => unlisted.get(id) ?? []).reverse();
    for (const [index, parent] of parents.entries()) {
      unlisted.delete(parent.id);
      waiting.push({
        step: parent,
        twigs: trunk + (index === 0 ? '└ ' : '├ '),
        trunk: trunk + (index === 0 ? '  ' : '│ '),
      });
    }
  }
  return branches;
}

/** A table's ancestors, which colour in as they are compared, and the model that the trace blames. */
class LineageScreen extends Screen {
  readonly crumb: string;
  readonly #session: ExplorerSession;
  readonly #trace: Task<Trace>;
  readonly #list: List<Branch>;
  readonly #scroller = new Scroller();
  #tree: readonly Branch[] = [];

  constructor(explorer: Explorer, session: ExplorerSession, table: string) {
    super(explorer);
    this.crumb = `lineage of ${table}`;
    this.#session = session;
    this.#list = new List(explorer, { items: () => this.#tree, id: ({ step }) => step.id });
    this.#trace = this.load(async (signal) => {
      const onChange = (trace: Trace) => {
        if (!signal.aborted) this.#tree = treeOf(trace);
        explorer.changed();
      };
      const trace = await traceTable(session.withPins, table, {
        signal,
        onChange,
        onEvent: (event) => session.observe(event),
      });
      for (const { result } of trace.steps) if (result) session.learn(session.judged(result));
      return trace;
    });
  }

  actions(): Actions {
    const { explorer } = this;
    const session = this.#session;
    const step = this.#list.selected?.step;
    const [hazard] = this.#trace.value?.roots.flatMap(({ hazards }) => hazards) ?? [];
    return {
      open:
        step &&
        step.state !== 'unchecked' &&
        (() => explorer.push(new ComparisonScreen(explorer, { session, spec: session.table(step.table).spec }))),
      rerun: { label: this.#trace.error === undefined ? 'rerun' : 'retry', run: () => this.#trace.restart() },
      copy: hazard && {
        label: 'copy file and line',
        run: () => explorer.copy('the place', hazardPlace(hazard)),
      },
      ...this.#list.actions(),
      ...this.#scroller.pagingActions(),
    };
  }

  view({ width, height }: Size) {
    const trace = this.#trace.value;
    const details = trace ? conclusionLines(trace, width) : taskLines(this.#trace, 'Comparing upstream', width);
    const rows = Math.min(this.#tree.length + 2, Math.max(height - details.length, Math.ceil(height * 0.45)));
    const blamed = new Set(trace?.roots.map(({ id }) => id));
    const names = this.#tree.map(({ twigs, step }) => twigs + step.table);
    const tree = this.#list.view(
      { width, height: rows },
      {
        fields: [
          {
            title: 'TABLE, BUILT FROM',
            width: Math.min(width >> 1, widest(names)),
            cell: ({ twigs, step }) => [dim(twigs), toned(STATES[step.state].tone, step.table)],
          },
          {
            title: 'STATE',
            width: 14,
            cell: ({ step }) => (blamed.has(step.id) ? toned('bad', '✗ starts here') : STATES[step.state]),
          },
          {
            title: 'FOUND',
            width: 16,
            grow: true,
            drop: 1,
            cell: ({ step }) => dim(sentenceText(stepFindings(step))),
          },
        ],
      },
    );
    return names.length === 0
      ? details
      : [...tree, ...this.#scroller.view({ width, height: height - tree.length }, details)];
  }
}

export function lineageAction(explorer: Explorer, session: ExplorerSession, table: string): Action | undefined {
  const known = session.project.dbt?.nodeFor(session.table(table).spec);
  return known && (() => explorer.push(new LineageScreen(explorer, session, table)));
}
