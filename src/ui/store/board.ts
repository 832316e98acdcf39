import { setImmediate } from 'node:timers/promises';
import { createStore, type StoreApi } from 'zustand/vanilla';
import { judge, whyNotToPin } from '../../comparison/gate.ts';
import { isSettled } from '../../engine/gate/status.ts';
import { trendPoint } from '../../engine/gate/trend.ts';
import type { WatchLimits, WatchState } from '../../engine/gate/watch.ts';
import { tableDamage } from '../../model/damage.ts';
import type { TrendPoint } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';
import { unfinishedResult } from '../../model/verdicts.ts';
import { type GateEvent, runGate } from '../../project/gate.ts';
import type { Explorer } from './explorer.ts';
import type { ProjectSession } from './project-session.ts';
import { queuedRun, type RunStore, runStore, type TableRun } from './table-run.ts';

export type BoardEntry = {
  readonly name: string;
  readonly tier?: number;
  readonly run: RunStore;
  /** It is queued or being compared. */
  readonly pending: boolean;
  /** The latest result, which stands while a watch compares the table again. */
  readonly verdict?: TableResult;
  readonly damage?: number;
  /** Those that the verdict was found under. */
  readonly settings?: string;
  /** Oldest first. */
  readonly trend: readonly TrendPoint[];
};

type BoardState = {
  readonly entries: readonly BoardEntry[];
  readonly running: boolean;
  /** Present from the start of a watch; `state` comes with the end of its first round. */
  readonly watch?: { readonly limits: WatchLimits; readonly state?: WatchState };
};

const LONGEST_TREND = 30;

export function withVerdict(entry: BoardEntry, verdict: TableResult, at?: string): BoardEntry {
  const trend = [...entry.trend, trendPoint(verdict, at)].slice(-LONGEST_TREND);
  return { ...entry, pending: false, verdict, damage: tableDamage(verdict), trend };
}

export const isFailing = ({ verdict }: BoardEntry) => !verdict || !isSettled(verdict);

/** Some tables under the gate: run once, again, or watched. */
export class Board {
  readonly store: StoreApi<BoardState>;
  readonly #places: ReadonlyMap<string, number>;
  readonly #explorer: Explorer;
  readonly #session: ProjectSession;
  #cancel = () => {};

  constructor(explorer: Explorer, session: ProjectSession, names: readonly string[]) {
    this.#explorer = explorer;
    this.#session = session;
    this.#places = new Map(names.map((name, index) => [name, index]));
    const entries = names.map((name) => ({
      name,
      tier: session.table(name).tier,
      run: queuedRun(name),
      pending: true,
      trend: session.results.trend(name),
    }));
    this.store = createStore<BoardState>(() => ({ entries, running: true }));
  }

  /** Runs every table. Gives the function that ends the board, as an effect wants. */
  open(): () => void {
    this.#session.onCompared.add(this.#adopt);
    const unsubscribe = this.#session.store.subscribe(
      (now, before) => now.project !== before.project && this.#dropOutdated(),
    );
    this.#run(this.#entries);
    return () => {
      unsubscribe();
      this.#cancel();
      this.#session.onCompared.delete(this.#adopt);
    };
  }

  /** Its guessed key proved unique on both sides, as `driftscope run --pin` wants. */
  isProven({ name, verdict }: BoardEntry): boolean {
    if (verdict?.key?.source !== 'guessed') return false;
    const { spec } = this.#session.table(name);
    return !spec.key && whyNotToPin(spec, verdict) === undefined;
  }

  start(entries: readonly BoardEntry[], watch?: WatchLimits): void {
    this.stop();
    this.store.setState({ running: true, watch: watch && { limits: watch } });
    this.#queue(entries.map(({ name }) => name));
    this.#run(entries, watch);
  }

  stop(): void {
    this.#cancel();
    this.#wrapUp();
  }

  get #entries(): readonly BoardEntry[] {
    return this.store.getState().entries;
  }

  #entry(name: string): BoardEntry | undefined {
    return this.#entries[this.#places.get(name) ?? Number.POSITIVE_INFINITY];
  }

  #replace(entry: BoardEntry): void {
    this.store.setState({ entries: this.#entries.with(this.#places.get(entry.name) as number, entry) });
  }

  /** A table that was compared again on its own screen, as it is once a waiver is saved. */
  readonly #adopt = (run: TableRun, found: TableResult): void => {
    const entry = this.#entry(found.name);
    if (!entry || entry.pending) return;
    const result = judge(this.#session.table(entry.name), found);
    this.#settle({ ...entry, run: runStore({ ...run, result }) }, result);
  };

  #settle(entry: BoardEntry, verdict: TableResult): void {
    this.#replace({ ...withVerdict(entry, verdict), settings: this.#session.results.settingsOf(entry.name) });
  }

  /** The config was read again. Verdicts under other settings go, and a run that is under way takes their tables too. */
  #dropOutdated(): void {
    const { results } = this.#session;
    const { running, watch } = this.store.getState();
    this.stop();
    const entries = this.#entries.map((entry): BoardEntry => {
      const { name, tier, verdict, settings } = entry;
      if (!verdict || settings === results.settingsOf(name)) return entry;
      return {
        name,
        tier,
        run: runStore({ result: unfinishedResult(name) }),
        pending: false,
        trend: results.trend(name),
      };
    });
    this.store.setState({ entries });
    if (running) this.start(entries.filter(watch ? isFailing : ({ verdict }) => !verdict), watch?.limits);
  }

  #run(entries: readonly BoardEntry[], watch?: WatchLimits): void {
    const session = this.#session;
    this.#cancel = this.#explorer.work.start(async (signal) => {
      // With thousands of tables, opening the run takes long enough to hold up the board's first frame.
      await setImmediate();
      if (signal.aborted) return;
      const tables = entries.map(({ name }) => session.table(name));
      const onEvent = (event: GateEvent) => {
        if (!signal.aborted || event.type === 'query') this.#apply(event);
      };
      try {
        const { report } = await runGate(session.withPins, tables, { signal, watch, onEvent });
        if (!signal.aborted) this.#takeRoots(report.tables);
      } finally {
        if (!signal.aborted) this.#wrapUp();
      }
      await session.results.readHistory();
    });
  }

  /** The root of a failure is known only once every table is done. */
  #takeRoots(results: readonly TableResult[]): void {
    for (const { name, root } of results) {
      const entry = this.#entry(name);
      if (!entry?.verdict || !root) continue;
      const verdict = { ...entry.verdict, root };
      entry.run.setState({ result: verdict });
      this.#replace({ ...entry, verdict });
      this.#session.learn(verdict);
    }
  }

  #wrapUp(): void {
    for (const { run, verdict } of this.#entries.filter(({ pending }) => pending)) {
      const result = verdict ?? { ...run.getState().result, error: 'Stopped.' };
      run.setState({ result, progress: undefined, comparison: undefined });
    }
    const entries = this.#entries.map((entry) => (entry.pending ? { ...entry, pending: false } : entry));
    this.store.setState({ entries, running: false });
  }

  /** A screen that is open on an earlier round keeps that round. */
  #queue(names: readonly string[]): void {
    const wanted = new Set(names);
    const entries = this.#entries.map((entry) => {
      const { name, pending } = entry;
      if (pending || !wanted.has(name)) return entry;
      return { ...entry, tier: this.#session.table(name).tier, run: queuedRun(name), pending: true };
    });
    this.store.setState({ entries });
  }

  #apply(event: GateEvent): void {
    if (event.type === 'notice') this.#explorer.say(event.message, 'warn');
    else if (event.type === 'watched')
      this.store.setState(({ watch }) => ({ watch: watch && { ...watch, state: event.state } }));
    else if (event.type === 'queued') this.#queue(event.tables);
    else this.#applyToTable(event);
  }

  #applyToTable(event: Extract<GateEvent, { readonly table: string }>): void {
    const entry = this.#entry(event.table);
    if (!entry) return;
    if (event.type === 'started') {
      entry.run.setState({ comparison: event.comparison, startedAt: performance.now() });
    } else if (event.type === 'finished') {
      const { result } = event;
      // A table that passes on a settled key has nothing to drill into, and there may be thousands.
      const spent = result.status === 'PASS' && result.key?.source !== 'guessed';
      entry.run.setState({ result, progress: undefined, ...(spent && { comparison: undefined }) });
      this.#settle(entry, result);
      this.#session.learn(result);
    } else this.#session.observe(event, entry.run);
  }
}
