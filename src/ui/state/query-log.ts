import type { Driver } from '../../engine/driver.ts';
import type { QueryRecord } from '../../model/events.ts';
import type { Cost } from '../../model/result.ts';
import type { Both } from '../../model/sides.ts';
import { unfinishedResult } from '../../model/verdicts.ts';

const MOST_KEPT = 300;

/** The latest statements, and what all of them have cost. */
export class QueryLog {
  readonly cost: Cost = unfinishedResult('').cost;
  readonly #records = new Map<number, QueryRecord>();

  get newestFirst(): QueryRecord[] {
    return [...this.#records.values()].reverse();
  }

  add(query: QueryRecord, drivers: Both<Driver>): void {
    if (!this.#records.has(query.number)) this.cost.queries += 1;
    this.#records.set(query.number, query);
    if (query.state === 'running') return;
    this.cost.rows_fetched += query.rows ?? 0;
    this.cost.bytes_scanned += query.bytesScanned ?? 0;
    this.cost.usd += drivers[query.side].priceUsd?.(query.bytesScanned ?? 0) ?? 0;
    for (const [number, { state }] of this.#records) {
      if (this.#records.size <= MOST_KEPT) break;
      if (state !== 'running') this.#records.delete(number);
    }
  }
}
