// What every front end calls: the engine finds facts, which are masked if the spec says so, and then worded.
import { createEngineComparison } from '../engine/comparison.ts';
import type { EngineComparison } from '../engine/comparison-api.ts';
import type { Driver } from '../engine/driver.ts';
import { type Limits, limitsFor } from '../engine/limits.ts';
import type { Breakdown, ExportRequest, KeyCandidate, RowList, Subject } from '../model/drill.ts';
import type { FactsListener, Listener } from '../model/events.ts';
import type { TableFacts } from '../model/facts.ts';
import type { KeyResult, TableResult } from '../model/result.ts';
import type { Both } from '../model/sides.ts';
import type { Slice, TableSpec } from '../model/spec.ts';
import { maskedEvent } from '../present/mask/events.ts';
import { maskedTable } from '../present/mask/table.ts';
import { wordBreakdown, wordLine, wordRows, wordWholeRow } from '../present/words/drill.ts';
import { wordEvent } from '../present/words/events.ts';
import { throwWorded } from '../present/words/halt.ts';
import { wordCandidates, wordKey } from '../present/words/keys.ts';
import { wordTable } from '../present/words/table.ts';
import { maskedComparison, type Narrowing } from './masked.ts';

/** An `EngineComparison` whose answers are in words. */
export interface Comparison
  extends Omit<EngineComparison, 'run' | 'keyCandidates' | 'checkKey' | 'breakdown' | 'rows' | 'exportDifferences'>,
    Narrowing {
  run(signal: AbortSignal): Promise<TableResult>;
  keyCandidates(signal: AbortSignal): Promise<KeyCandidate[]>;
  checkKey(columns: readonly string[], signal: AbortSignal): Promise<KeyResult>;
  breakdown(subject: Subject, signal: AbortSignal): Promise<Breakdown>;
  rows(subject: Subject, signal: AbortSignal): Promise<RowList>;
  exportDifferences(request: ExportRequest, signal: AbortSignal): Promise<void>;
}

/** For `suggest`, which reasons from the values and shows only counts. The events and the `result` are masked as usual. */
export async function compareForFacts(
  drivers: Both<Driver>,
  spec: TableSpec,
  listener: Listener,
  signal: AbortSignal,
): Promise<{ readonly facts: TableFacts; readonly result: TableResult }> {
  const onFacts: FactsListener = (event) => listener(wordEvent(spec.mask ? maskedEvent(event) : event));
  const limits = limitsFor(drivers.old.remote || drivers.new.remote);
  const facts = await createEngineComparison(drivers, spec, onFacts, limits).run(signal);
  signal.throwIfAborted();
  return { facts, result: wordTable(spec.mask ? maskedTable(facts) : facts) };
}

export function createComparison(
  drivers: Both<Driver>,
  spec: TableSpec,
  listener: Listener = () => {},
  limits: Limits = limitsFor(drivers.old.remote || drivers.new.remote),
): Comparison {
  const open = (own: FactsListener) => createEngineComparison(drivers, spec, own, limits);
  const onFacts: FactsListener = (event) => listener(wordEvent(event));
  const facts = spec.mask
    ? maskedComparison(open, drivers, onFacts)
    : { ...open(onFacts), narrowing: (slice: Slice) => slice };
  return {
    ...facts,
    run: (signal) => facts.run(signal).then(wordTable),
    dryRun: (signal, standIns) => facts.dryRun(signal, standIns).catch(throwWorded),
    keyCandidates: (signal) => facts.keyCandidates(signal).then(wordCandidates, throwWorded),
    checkKey: (columns, signal) => facts.checkKey(columns, signal).then(wordKey, throwWorded),
    breakdown: (subject, signal) => facts.breakdown(subject, signal).then(wordBreakdown, throwWorded),
    rows: (subject, signal) => facts.rows(subject, signal).then(wordRows, throwWorded),
    exportDifferences: ({ subject, write }, signal) =>
      facts.exportDifferences({ subject, write: (lines) => write(lines.map(wordLine)) }, signal).catch(throwWorded),
    wholeRow: (handle, signal) => facts.wholeRow(handle, signal).then(wordWholeRow, throwWorded),
    lookUp: (key, signal) => facts.lookUp(key, signal).then(wordWholeRow, throwWorded),
  };
}
