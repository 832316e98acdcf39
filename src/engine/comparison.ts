import type { Breakdown, RowList, WholeRow } from '../model/drill.ts';
import { Problem } from '../model/errors.ts';
import type { KeyResult, TableResult } from '../model/result.ts';
import type { Both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { Comparison } from './comparison-api.ts';
import { ComparisonCache, remembered } from './comparison-cache.ts';
import type { Drill } from './drill/drill.ts';
import type { Driver } from './driver.ts';
import type { Listener } from './events.ts';
import { keyResult } from './keys/key-counts.ts';
import { type Limits, limitsFor } from './limits.ts';
import { maskedComparison } from './mask/comparison.ts';
import { ResultBuilder } from './result-builder.ts';
import { type Findings, runComparison } from './run.ts';
import { type QuerySession, Runner } from './runner.ts';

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
  const cache = new ComparisonCache(drivers, spec);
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
      { cache, runner, findings, builder: new ResultBuilder(spec, runner, listener), priority: () => priority },
      signal,
    );
    return running;
  };

  async function drilling<Answer>(signal: AbortSignal, ask: (drill: Drill, session: QuerySession) => Promise<Answer>) {
    await run(signal);
    const module = await import('./drill/drill.ts');
    drill ??= new module.Drill(spec, findings);
    const ready = drill;
    return runner.session(signal, (session) => ask(ready, session));
  }

  async function checkKey(session: QuerySession, names: readonly string[]): Promise<KeyResult> {
    const keys = await cache.counts(session, await cache.keyColumns(session, names));
    const { explain } = await import('./explain/explain.ts');
    const explanation = await explain(session, await cache.plan(session), spec, keys, []);
    return { ...keyResult(keys, { source: 'pinned' }), findings: explanation.findings };
  }

  return {
    spec,
    run,
    prioritise(column = '') {
      priority = column;
    },
    dryRun: (signal, standIns) =>
      runner.session(signal, async (session) => (await import('./dry-run.ts')).dryRun(session, cache, standIns)),
    keyCandidates: (signal) => runner.session(signal, async (session) => [...(await cache.guess(session)).candidates]),
    checkKey: (names, signal) =>
      answers.keys(JSON.stringify(names), () => runner.session(signal, (session) => checkKey(session, names))),
    breakdown: (subject, signal) =>
      answers.breakdowns(JSON.stringify(subject), () =>
        drilling(signal, (it, session) => it.breakdown(session, subject)),
      ),
    narrowing: (slice) => slice,
    rows: (subject, signal) =>
      answers.lists(JSON.stringify(subject), () => drilling(signal, (it, session) => it.rows(session, subject))),
    exportDifferences: (request, signal) => drilling(signal, (it, session) => it.exportDifferences(session, request)),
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
