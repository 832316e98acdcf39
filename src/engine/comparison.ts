import type { WholeRow } from '../model/drill.ts';
import { Problem } from '../model/errors.ts';
import type { FactsListener } from '../model/events.ts';
import type { BreakdownFacts, KeyFacts, RowListFacts, TableFacts } from '../model/facts.ts';
import { type Both, both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { EngineComparison } from './comparison-api.ts';
import { ComparisonCache, remembered } from './comparison-cache.ts';
import type { Drill } from './drill/drill.ts';
import type { Driver } from './driver.ts';
import type { Limits } from './limits.ts';
import { ResultBuilder } from './result-builder.ts';
import { type Findings, runComparison } from './run.ts';
import { type QuerySession, Runner } from './runner.ts';
import { keyFacts } from './verdict/keys.ts';

/** Finds facts. Front ends call `createComparison` in `comparison/`, which masks and words them. */
export function createEngineComparison(
  drivers: Both<Driver>,
  spec: TableSpec,
  listener: FactsListener,
  limits: Limits,
): EngineComparison {
  const findings: Findings = { evidence: new Map() };
  const runner = new Runner(drivers, spec, limits, listener);
  const cache = new ComparisonCache(drivers, spec);
  const answers = {
    keys: remembered<KeyFacts>(),
    breakdowns: remembered<BreakdownFacts>(),
    lists: remembered<RowListFacts>(),
    rows: remembered<WholeRow>(),
  };
  let running: Promise<TableFacts> | undefined;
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

  async function checkKey(session: QuerySession, names: readonly string[]): Promise<KeyFacts> {
    const keys = await cache.counts(session, await cache.keyColumns(session, names));
    const { explain } = await import('./explain/explain.ts');
    const explanation = await explain(session, await cache.plan(session), spec, keys, [], []);
    return { ...keyFacts(keys, { source: 'pinned' }), findings: explanation.findings };
  }

  return {
    spec,
    run,
    prioritise(column = '') {
      priority = column;
    },
    async dryRun(signal, standIns) {
      const { dryRun } = await import('./dry-run.ts');
      const statements = await runner.session(signal, (session) => dryRun(session, cache, standIns));
      return both((side) => statements[side].map(runner.shown));
    },
    keyCandidates: (signal) => runner.session(signal, async (session) => [...(await cache.guess(session)).candidates]),
    checkKey: (names, signal) =>
      answers.keys(JSON.stringify(names), () => runner.session(signal, (session) => checkKey(session, names))),
    breakdown: (subject, signal) =>
      answers.breakdowns(JSON.stringify(subject), () =>
        drilling(signal, (it, session) => it.breakdown(session, subject)),
      ),
    rows: (subject, signal) =>
      answers.lists(JSON.stringify(subject), () => drilling(signal, (it, session) => it.rows(session, subject))),
    exportDifferences: (request, signal) => drilling(signal, (it, session) => it.exportDifferences(session, request)),
    wholeRow: (handle, signal) =>
      answers.rows(handle, () => drilling(signal, (it, session) => it.wholeRow(session, handle))),
    lookUp: (key, signal) =>
      answers.rows(JSON.stringify(key), () => drilling(signal, (it, session) => it.lookUp(session, key))),
    rowsSql(handles) {
      if (!drill) throw new Problem('input', 'No rows have been listed yet.');
      const sql = drill.rowsSql(handles);
      return both((side) => runner.shown(sql[side]));
    },
  };
}
