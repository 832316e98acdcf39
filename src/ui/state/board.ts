import { setImmediate } from 'node:timers/promises';
import { judge, whyNotToPin } from '../../comparison/gate.ts';
import { isSettled } from '../../engine/gate/status.ts';
import { trendPoint } from '../../engine/gate/trend.ts';
import type { WatchLimits, WatchState } from '../../engine/gate/watch.ts';
import type { TrendPoint } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';
import { unfinishedResult } from '../../model/verdicts.ts';
import { type GateEvent, runGate } from '../../project/gate.ts';
import type { Explorer } from './explorer.ts';
import type { ExplorerSession } from './explorer-session.ts';
import { QUEUED, type TableRun } from './table-run.ts';

export type BoardEntry = {
  readonly name: string;
  readonly tier?: number;
  run: TableRun;
  /** The latest result, which stands while a watch compares the table again. */
  verdict?: TableResult;
  /** Oldest first. */
  trend: readonly TrendPoint[];
};

const LONGEST_TREND = 30;

const queued = (name: string): TableRun => ({ result: unfinishedResult(name), progress: QUEUED });

/** Some tables under the gate: run once, again, or watched. */
export class Board {
  readonly entries: readonly BoardEntry[];
  /** Present from the start of a watch; `state` comes with the end of its first round. */
  watch: { readonly limits: WatchLimits; readonly state?: WatchState } | undefined;
  running = false;
  /** Counts the verdicts so far, so that a view knows when to sort again. */
  version = 0;
  #attempt = new AbortController();
  readonly #byName: ReadonlyMap<string, BoardEntry>;
  readonly #explorer: Explorer;
  readonly #session: ExplorerSession;

  constructor(explorer: Explorer, session: ExplorerSession, names: readonly string[]) {
    this.#explorer = explorer;
    this.#session = session;
    this.entries = names.map((name) => ({
      name,
      tier: session.table(name).tier,
      run: queued(name),
      trend: session.trend(name),
    }));
    this.#byName = new Map(this.entries.map((entry) => [entry.name, entry]));
    session.onCompared.add(this.#adopt);
    this.start(this.entries);
  }

  get failing(): BoardEntry[] {
    return this.entries.filter(({ verdict }) => !verdict || !isSettled(verdict));
  }

  /** Those whose guessed key proved unique on both sides, as `driftscope run --pin` takes them. */
  get proven(): BoardEntry[] {
    return this.entries.filter(({ name, verdict }) => {
      if (verdict?.key?.source !== 'guessed') return false;
      const { spec } = this.#session.table(name);
      return !spec.key && whyNotToPin(spec, verdict) === undefined;
    });
  }

  start(entries: readonly BoardEntry[], watch?: WatchLimits): void {
    if (this.running) this.stop();
    this.#attempt = new AbortController();
    this.running = true;
    this.#queue(entries.map(({ name }) => name));
    this.watch = watch && { limits: watch };
    this.#explorer.track(this.#run(entries, this.#attempt.signal, watch));
  }

  stop(): void {
    this.#attempt.abort();
    this.#wrapUp();
  }

  close(): void {
    this.stop();
    this.#session.onCompared.delete(this.#adopt);
  }

  /** A table that was compared again on its own screen, as it is once a waiver is saved. */
  readonly #adopt = (run: TableRun, found: TableResult): void => {
    const entry = this.#byName.get(run.result.name);
    if (!entry || entry.run.progress) return;
    const verdict = judge(this.#session.table(entry.name), found);
    entry.run = { ...run, result: verdict };
    this.#settle(entry, verdict);
  };

  #settle(entry: BoardEntry, verdict: TableResult): void {
    entry.verdict = verdict;
    entry.trend = [...entry.trend, trendPoint(verdict)].slice(-LONGEST_TREND);
    this.version += 1;
  }

  async #run(entries: readonly BoardEntry[], signal: AbortSignal, watch?: WatchLimits): Promise<void> {
    const session = this.#session;
    // With thousands of tables, opening the run takes long enough to hold up the board's first frame.
    await setImmediate();
    if (signal.aborted) return;
    const tables = entries.map(({ name }) => session.table(name));
    const onEvent = (event: GateEvent) => {
      if (!signal.aborted || event.type === 'query') this.#apply(event);
    };
    try {
      const { report } = await runGate(session.withPins, tables, { signal, watch, onEvent });
      // The root of a failure is known only once every table is done.
      for (const { name, root } of signal.aborted ? [] : report.tables) {
        const entry = this.#byName.get(name);
        if (entry?.verdict && root) entry.verdict = entry.run.result = { ...entry.verdict, root };
      }
    } finally {
      if (!signal.aborted) this.#wrapUp();
    }
    await session.readHistory();
  }

  #wrapUp(): void {
    this.running = false;
    for (const { run, verdict } of this.entries) {
      if (run.progress)
        Object.assign(run, {
          progress: undefined,
          comparison: undefined,
          result: verdict ?? { ...run.result, error: 'Stopped.' },
        });
    }
  }

  #apply(event: GateEvent): void {
    this.#explorer.changed();
    if (event.type === 'notice') this.#explorer.say(event.message, 'warn');
    else if (event.type === 'watched') this.watch = this.watch && { ...this.watch, state: event.state };
    else if (event.type === 'queued') this.#queue(event.tables);
    else this.#applyToTable(event);
  }

  /** A screen that is open on an earlier round keeps that round. */
  #queue(names: readonly string[]): void {
    for (const entry of names.flatMap((name) => this.#byName.get(name) ?? [])) {
      if (!entry.run.progress) entry.run = queued(entry.name);
    }
  }

  #applyToTable(event: Extract<GateEvent, { readonly table: string }>): void {
    const entry = this.#byName.get(event.table);
    if (!entry) return;
    if (event.type === 'started') {
      Object.assign(entry.run, { comparison: event.comparison, startedAt: performance.now() });
    } else if (event.type === 'finished') {
      const { result } = event;
      // A table that passes on a settled key has nothing to drill into, and there may be thousands.
      const spent = result.status === 'PASS' && result.key?.source !== 'guessed';
      Object.assign(entry.run, { result, progress: undefined }, spent && { comparison: undefined });
      this.#settle(entry, result);
      this.#session.learn(result);
    } else this.#session.observe(event, entry.run);
  }
}
