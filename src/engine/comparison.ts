import type { Breakdown, KeyCandidate, RowList, Subject, WholeRow } from '../model/drill.ts';
import { Problem } from '../model/errors.ts';
import type { KeyResult, TableResult } from '../model/result.ts';
import type { Both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import { Draft } from './draft.ts';
import type { Drill } from './drill/drill.ts';
import type { Driver } from './driver.ts';
import type { Listener } from './events.ts';
import { keyResult } from './key-counts.ts';
import { Knowledge, remembered } from './knowledge.ts';
import { type Limits, limitsFor } from './limits.ts';
import { maskedKey } from './mask.ts';
import { type Findings, runComparison } from './run.ts';
import { Runner, type Session } from './runner.ts';

/** One table on two sides. Answers are remembered for its lifetime: to rerun or narrow, make another. */
export interface Comparison {
  readonly spec: TableSpec;
  /**
   * Never rejects. A failure, a timeout or an abort gives ERROR or TIMEOUT with what had been found, and only
   * after its statements have stopped. Otherwise PASS or FAIL: tiers and waivers are the gate's business.
   */
  run(signal: AbortSignal): Promise<TableResult>;
  /** Says that someone is watching, so that a small batch goes first, and puts a column at the head of the next. */
  prioritise(column?: string): void;
  /** The statements that a table which agrees would take. Reads the schemas and nothing else. */
  dryRun(signal: AbortSignal): Promise<Both<string[]>>;

  // These two work before, during and after `run`.
  keyCandidates(signal: AbortSignal): Promise<KeyCandidate[]>;
  checkKey(columns: readonly string[], signal: AbortSignal): Promise<KeyResult>;

  // These wait for `run` to end.
  breakdown(subject: Subject, signal: AbortSignal): Promise<Breakdown>;
  rows(subject: Subject, signal: AbortSignal): Promise<RowList>;
  wholeRow(handle: string, signal: AbortSignal): Promise<WholeRow>;
  /** Finds a key as typed: one value for each key column. */
  lookUp(key: readonly (string | null)[], signal: AbortSignal): Promise<WholeRow>;
  /** A statement for each side that a person can paste to see these rows. */
  rowsSql(handles: readonly string[]): Both<string>;
}

export function createComparison(
  drivers: Both<Driver>,
  spec: TableSpec,
  listener: Listener = () => {},
  limits: Limits = limitsFor(drivers.old.remote || drivers.new.remote),
): Comparison {
  const runner = new Runner(drivers, spec, limits, listener);
  const knowledge = new Knowledge(drivers, spec);
  const findings: Findings = { evidence: new Map() };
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
    const key = { ...keyResult(keys, { source: 'pinned' }), findings: explanation.findings };
    return spec.mask ? maskedKey(key) : key;
  }

  return {
    spec,
    run,
    prioritise(column = '') {
      priority = column;
    },
    dryRun: (signal) =>
      runner.session(signal, async (session) => (await import('./dry-run.ts')).dryRun(session, knowledge)),
    keyCandidates: (signal) =>
      runner.session(signal, async (session) => [...(await knowledge.guess(session)).candidates]),
    checkKey: (names, signal) =>
      answers.keys(JSON.stringify(names), () => runner.session(signal, (session) => checkKey(session, names))),
    breakdown: (subject, signal) =>
      answers.breakdowns(JSON.stringify(subject), () =>
        drilling(signal, (it, session) => it.breakdown(session, subject)),
      ),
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
