import { createStore } from 'zustand/vanilla';
import type { Driver } from '../../engine/driver.ts';
import type { QueryRecord } from '../../model/events.ts';
import type { Cost } from '../../model/result.ts';
import { unfinishedResult } from '../../model/verdicts.ts';

const MOST_KEPT = 300;

/** The latest statements, newest first, and what all of them have cost. */
type QueryLog = { readonly queries: readonly QueryRecord[]; readonly cost: Cost };

export const queryLogStore = () => createStore<QueryLog>(() => ({ queries: [], cost: unfinishedResult('').cost }));

/** A statement is reported when it starts, and again when it ends. */
export function withQuery({ queries, cost }: QueryLog, query: QueryRecord, driver: Driver): QueryLog {
  const at = queries.findIndex(({ number }) => number === query.number);
  const { rows = 0, bytesScanned = 0 } = query.state === 'running' ? {} : query;
  return {
    queries:
      at === -1
        ? [query, ...queries].filter(({ state }, index) => index < MOST_KEPT || state === 'running')
        : queries.with(at, query),
    cost: {
      ...cost,
      queries: cost.queries + (at === -1 ? 1 : 0),
      rows_fetched: cost.rows_fetched + rows,
      bytes_scanned: cost.bytes_scanned + bytesScanned,
      usd: cost.usd + (driver.priceUsd?.(bytesScanned) ?? 0),
    },
  };
}
