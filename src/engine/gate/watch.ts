// Reruns the failing tables until they pass.
import { setTimeout as sleep } from 'node:timers/promises';
import type { GateTable, Spent, TrendPoint, WatchEnd } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';
import { isMerelyEmpty } from '../../model/verdicts.ts';
import { isSettled } from './status.ts';
import { trendPoint } from './trend.ts';

export const DEFAULT_WATCH = { intervalSeconds: 60, budgetBytes: 1e12 };
const TREND_LENGTH = 60;

export type WatchLimits = {
  /** The pause between the end of one round and the start of the next. */
  readonly intervalSeconds?: number;
  /** No round starts that, costing what its tables last did, would take the bytes scanned past this. */
  readonly budgetBytes?: number;
  readonly maxRounds?: number;
};

/** Where a watch stands after a round. */
export type WatchState = {
  readonly round: number;
  readonly spent: Spent;
  readonly budgetBytes: number;
  /** The tables that this round compared. */
  readonly compared: readonly string[];
  /** The tables that the next round would compare. */
  readonly failing: readonly string[];
  /** Each table's latest rounds, oldest first. */
  readonly trends: ReadonlyMap<string, readonly TrendPoint[]>;
} & (
  | { readonly end: WatchEnd; readonly nextRoundAt?: undefined }
  /** `nextRoundAt` is in the milliseconds of `Date.now()`. */
  | { readonly end?: undefined; readonly nextRoundAt: number }
);

export type WatchOptions = WatchLimits & {
  readonly signal: AbortSignal;
  /** Compares these tables and returns the judged results of those that it got to. */
  readonly compare: (tables: readonly GateTable[], round: number) => Promise<readonly TableResult[]>;
  readonly onRound?: (state: WatchState) => void;
};

function plus(spent: Spent, { cost }: TableResult): Spent {
  return {
    queries: spent.queries + cost.queries,
    bytesScanned: spent.bytesScanned + cost.bytes_scanned,
    usd: spent.usd + cost.usd,
  };
}

export async function watchTables(tables: readonly GateTable[], options: WatchOptions): Promise<WatchState> {
  const { signal, compare, onRound, maxRounds = Number.POSITIVE_INFINITY } = options;
  const { intervalSeconds = DEFAULT_WATCH.intervalSeconds, budgetBytes = DEFAULT_WATCH.budgetBytes } = options;
  const trends = new Map<string, readonly TrendPoint[]>();
  let spent: Spent = { queries: 0, bytesScanned: 0, usd: 0 };
  let pending = tables;
  for (let round = 1; ; round++) {
    const results = await compare(pending, round);
    spent = results.reduce(plus, spent);
    for (const result of results) {
      trends.set(result.name, [...(trends.get(result.name) ?? []), trendPoint(result)].slice(-TREND_LENGTH));
    }
    const settled = new Set(results.filter(isSettled).map(({ name }) => name));
    pending = pending.filter(({ spec }) => !settled.has(spec.name));
    const unsettled = results.filter(({ name }) => !settled.has(name));
    const afterNext = unsettled.reduce(plus, spent);
    const endings: [WatchEnd, boolean][] = [
      ['stopped', signal.aborted],
      ['passed', pending.length === 0],
      // A table that is rightly empty would keep the watch going for ever.
      ['empty', unsettled.every(isMerelyEmpty)],
      ['budget', afterNext.bytesScanned > budgetBytes],
      ['rounds', round >= maxRounds],
    ];
    const end = endings.find(([, reached]) => reached)?.[0];
    const standing = {
      round,
      spent,
      budgetBytes,
      compared: results.map(({ name }) => name),
      failing: pending.map(({ spec }) => spec.name),
      trends: new Map(trends),
    };
    const state: WatchState = end
      ? { ...standing, end }
      : { ...standing, nextRoundAt: Date.now() + intervalSeconds * 1000 };
    onRound?.(state);
    if (end) return state;
    await sleep(intervalSeconds * 1000, undefined, { signal }).catch(() => {});
    if (signal.aborted) return { ...standing, end: 'stopped' };
  }
}
