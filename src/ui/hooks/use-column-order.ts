import { useEffect, useMemo, useRef, useState } from 'react';
import { rowsAtStake } from '../../model/damage.ts';
import type { PlannedColumn } from '../../model/events.ts';
import type { ColumnResult } from '../../model/result.ts';
import { agrees, worstFirst } from '../../model/verdicts.ts';
import { once } from '../../present/once.ts';
import type { TableRun } from '../store/table-run.ts';

export type ColumnEntry = PlannedColumn & { readonly judged?: ColumnResult };

type Arrangement = { readonly sorted: boolean; readonly divergingOnly: boolean };

export type ColumnOrder = {
  /** Every column, in table order. */
  readonly all: readonly ColumnEntry[];
  readonly listed: readonly ColumnEntry[];
  /** False also when verdicts have come in since it was sorted, and sorting again would change it. */
  readonly sorted: boolean;
  readonly divergingOnly: boolean;
  /** The name of the column with the largest damage, if any differs. */
  readonly worst: string | undefined;
  readonly arrange: (change: Partial<Arrangement>) => void;
};

const diverges = ({ judged }: ColumnEntry) => judged !== undefined && !agrees(judged.verdict);

/** A column that is still to be judged might be bad, so it stands between the bad and the good. */
const rank = (entry: ColumnEntry) => (entry.judged ? (diverges(entry) ? 0 : 2) : 1);

// The same entry for the same result, so that its line need not be drawn again.
const entryOf = once((judged: ColumnResult): ColumnEntry => ({ ...judged, judged }));

/** The judged columns come in the order of the planned ones. A saved result has only the former. */
function entriesOf(judged: readonly ColumnResult[], planned: readonly PlannedColumn[] | undefined): ColumnEntry[] {
  if (!planned || planned.length <= judged.length) return judged.map(entryOf);
  let next = 0;
  return planned.map((column) =>
    judged[next]?.name === column.name ? entryOf(judged[next++] as ColumnResult) : column,
  );
}

/** Only the user reorders the columns: a result that arrives fills its line, or adds one at the end. */
export function useColumnOrder({ result, progress, planned }: TableRun): ColumnOrder {
  const [arrangement, setArrangement] = useState<Arrangement>({ sorted: !progress, divergingOnly: false });
  const earlier = useRef({ arrangement, names: [] as readonly string[] });

  const order = useMemo(() => {
    const byDamage = worstFirst(rowsAtStake(result), result.columns);
    const byVerdict = (a: ColumnEntry, b: ColumnEntry) =>
      rank(a) - rank(b) || (a.judged && b.judged ? byDamage(a.judged, b.judged) : 0);
    const all = entriesOf(result.columns, planned);
    const worst = all.filter(diverges).sort(byVerdict)[0]?.name;
    if (!arrangement.sorted && !arrangement.divergingOnly) return { all, listed: all, sorted: false, worst, names: [] };

    const kept = new Set(earlier.current.arrangement === arrangement ? earlier.current.names : []);
    const arrivals = all.filter((entry) => !kept.has(entry.name) && (!arrangement.divergingOnly || diverges(entry)));
    if (arrangement.sorted) arrivals.sort(byVerdict);
    const names = [...kept, ...arrivals.map(({ name }) => name)];
    const byName = new Map(all.map((entry) => [entry.name, entry]));
    const listed = names.flatMap((name) => byName.get(name) ?? []);
    const sorted =
      arrangement.sorted && listed.every((entry, index) => byVerdict(listed[index - 1] ?? entry, entry) <= 0);
    return { all, listed, sorted, worst, names };
  }, [result, planned, arrangement]);

  useEffect(() => {
    earlier.current = { arrangement, names: order.names };
  });

  return {
    ...order,
    divergingOnly: arrangement.divergingOnly,
    arrange: (change) => setArrangement({ ...arrangement, ...change }),
  };
}
