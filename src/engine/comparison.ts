import type { Breakdown, RowList, WholeRow } from '../model/drill.ts';
import { Problem } from '../model/errors.ts';
import type { KeyResult, TableResult } from '../model/result.ts';
import type { Both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { Comparison } from './comparison-api.ts';
import { Draft } from './draft.ts';
import type { Drill } from './drill/drill.ts';
import type { Driver } from './driver.ts';
import type { Listener } from './events.ts';
import { keyResult } from './key-counts.ts';
import { Knowledge, remembered } from './knowledge.ts';
import { type Limits, limitsFor } from './limits.ts';
import { maskedComparison } from './mask/comparison.ts';
import { type Findings, runComparison } from './run.ts';
import { Runner, type Session } from './runner.ts';

export type { Comparison };

export function createComparison(
  drivers: Both<Driver>,
  spec: TableSpec,
  listener: Listener = () => {},
  limits: Limits = limitsFor(drivers.old.remote || drivers.new.remote),
): Comparison {
  const findings: Findings = { evidence: new Map(), refusals: new Map() };
  if (!spec.mask) return unmaskedComparison(drivers, spec, listener, limits, findings);
  const open = (own: Listener) => unmaskedComparison(drivers, spec, own, limits, findings);
  return maskedComparison(open, { drivers, spec, findings }, listener);
}

function unmaskedComparison(
  drivers: Both<Driver>,
  spec: TableSpec,
  listener: Listener,
  limits: Limits,
  findings: Findings,
): Comparison {
  const runner = new Runner(drivers, spec, limits, listener);
  const knowledge = new Knowledge(drivers, spec);
  const answers = {
    keys: remembered<KeyResult>(),
    breakdowns: remembered<Breakdown>(),
    lists: remembered<RowList>(),
    rows: remembered<WholeRow>(),
  };
  let running: Promise<TableResult> | undefined;
  let priority: string | undefined;
  let drill: Drill | undefined;

  const run = (signal: AbortSignal) => {
    running ??= runComparison(
      { knowledge, runner, findings, draft: new Draft(spec, runner, listener), priority: () => priority },
      signal,
    );
    return running;
  };

  async function drilling<Answer>(signal: AbortSignal, ask: (drill: Drill, session: Session) => Promise<Answer>) {
    await run(signal);
    const module = await import('./drill/drill.ts');
    drill ??= new module.Drill(spec, findings);
    const ready = drill;
    return runner.session(signal, (session) => ask(ready, session));
  }

  async function checkKey(session: Session, names: readonly string[]): Promise<KeyResult> {
    const keys = await knowledge.counts(session, await knowledge.keyColumns(session, names));
    const { explain } = await import('./explain/explain.ts');
    const explanation = await explain(session, await knowledge.plan(session), spec, keys, []);
    return { ...keyResult(keys, { source: 'pinned' }), findings: explanation.findings };
  }

  return {
    spec,
    run,
    prioritise(column = '') {
      priority = column;
    },
    dryRun: (signal, standIns) =>
      runner.session(signal, async (session) => (await import('./dry-run.ts')).dryRun(session, knowledge, standIns)),
    keyCandidates: (signal) =>
      runner.session(signal, async (session) => [...(await knowledge.guess(session)).candidates]),
    checkKey: (names, signal) =>
      answers.keys(JSON.stringify(names), () => runner.session(signal, (session) => checkKey(session, names))),
    breakdown: (subject, signal) =>
      answers.breakdowns(JSON.stringify(subject), () =>
        drilling(signal, (it, session) => it.breakdown(session, subject)),
      ),
    narrowing: (slice) => slice,
    rows: (subject, signal) =>
      answers.lists(JSON.stringify(subject), () => drilling(signal, (it, session) => it.rows(session, subject))),
    wholeRow: (handle, signal) =>
      answers.rows(handle, () => drilling(signal, (it, session) => it.wholeRow(session, handle))),
    lookUp: (key, signal) =>
      answers.rows(JSON.stringify(key), () => drilling(signal, (it, session) => it.lookUp(session, key))),
    rowsSql(handles) {
      if (!drill) throw new Problem('input', 'No rows have been listed yet.');
      return drill.rowsSql(handles);
    },
  };
}
