// Many tables, a few at a time.
import pLimit from 'p-limit';
import type { Driver } from '../engine/driver.ts';
import { messageOf } from '../model/errors.ts';
import type { ComparisonEvent } from '../model/events.ts';
import type { GateTable } from '../model/gate.ts';
import type { TableResult } from '../model/result.ts';
import type { Both } from '../model/sides.ts';
import { unfinishedResult } from '../model/verdicts.ts';
import { wordNote } from '../present/words/notes.ts';
import { type Comparison, createComparison } from './comparison.ts';

/** Seconds for tiers 1, 2, 3, and all later ones. */
const TIER_TIMEOUTS = [3600, 1800, 900, 600];

export type BatchEvent =
  /** `comparison` serves drill-downs during and after its run. Hold on to it only as long as a screen needs it. */
  | { readonly type: 'started'; readonly table: string; readonly comparison: Comparison }
  | (ComparisonEvent & { readonly table: string });

export type BatchOptions = {
  readonly drivers: Both<Driver>;
  readonly concurrency: number;
  readonly signal: AbortSignal;
  readonly onEvent?: (event: BatchEvent) => void;
  /** The result for each table that was not cut short by `signal`. */
  readonly onResult: (table: GateTable, found: TableResult) => void;
};

/** Lowest tier first, otherwise as given. A table with no tier blocks, so it goes with tier 1. */
export function byTier<Table extends GateTable>(tables: readonly Table[]): Table[] {
  return tables.toSorted((a, b) => (a.tier ?? 1) - (b.tier ?? 1));
}

/** An unattended run must end, so a table with no timeout of its own gets its tier's. */
export function withTierTimeout<Table extends GateTable>(table: Table): Table {
  const byDefault = TIER_TIMEOUTS[(table.tier ?? 1) - 1] ?? TIER_TIMEOUTS.at(-1);
  return { ...table, spec: { ...table.spec, timeoutSeconds: table.spec.timeoutSeconds ?? byDefault } };
}

/** Among many tables, --since and --until pass over those with no date column. */
export function withUsableDates<Table extends GateTable>(table: Table): Table {
  return table.spec.dateColumn ? table : { ...table, spec: { ...table.spec, since: undefined, until: undefined } };
}

async function compareOne(table: GateTable, { drivers, signal, onEvent }: BatchOptions): Promise<TableResult> {
  const { spec } = withUsableDates(table);
  try {
    const comparison = createComparison(drivers, spec, (event) => onEvent?.({ ...event, table: spec.name }));
    onEvent?.({ type: 'started', table: spec.name, comparison });
    const found = await comparison.run(signal);
    if (spec.since === table.spec.since && spec.until === table.spec.until) return found;
    return { ...found, notes: [...found.notes, wordNote({ kind: 'no_date_column' })] };
  } catch (error) {
    return unfinishedResult(spec.name, messageOf(error));
  }
}

/** Starts the tables in the order given. One's failure never stops the others. Resolves once no query runs. */
export async function compareTables(tables: readonly GateTable[], options: BatchOptions): Promise<void> {
  const { concurrency, signal, onResult } = options;
  await pLimit(concurrency).map(tables, async (table) => {
    if (signal.aborted) return;
    const found = await compareOne(table, options);
    if (!(signal.aborted && found.status === 'ERROR')) onResult(table, found);
  });
}
