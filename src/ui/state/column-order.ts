import type { PlannedColumn } from '../../model/events.ts';
import type { ColumnResult } from '../../model/result.ts';
import { agrees, worstFirst } from '../../model/verdicts.ts';
import type { TableRun } from './table-run.ts';

export type ColumnEntry = PlannedColumn & { readonly judged?: ColumnResult };

const diverges = ({ judged }: ColumnEntry) => judged !== undefined && !agrees(judged.verdict);

/** A column that is still to be judged might be bad, so it stands between the bad and the good. */
function byVerdict(a: ColumnEntry, b: ColumnEntry): number {
  const rank = (entry: ColumnEntry) => (entry.judged ? (diverges(entry) ? 0 : 2) : 1);
  return rank(a) - rank(b) || (a.judged && b.judged ? worstFirst(a.judged, b.judged) : 0);
}

/** The columns as listed. Only the user reorders them: a result that arrives fills its line, or adds one at the end. */
export class ColumnOrder {
  sorted = false;
  divergingOnly = false;
  #listed = new Set<string>();
  #planned: readonly PlannedColumn[] = [];
  #cache: { readonly result: object; readonly progress?: object; readonly entries: ColumnEntry[] } | undefined;

  entries({ result, progress }: TableRun): readonly ColumnEntry[] {
    if (this.#cache?.result === result && this.#cache.progress === progress) return this.#cache.entries;
    if (progress?.columns.length) this.#planned = progress.columns;
    const all = new Map<string, ColumnEntry>(this.#planned.map((column) => [column.name, column]));
    for (const judged of result.columns) all.set(judged.name, { ...judged, judged });
    const arrivals = [...all.values()].filter(
      (entry) => !this.#listed.has(entry.name) && (!this.divergingOnly || diverges(entry)),
    );
    for (const { name } of this.sorted ? arrivals.sort(byVerdict) : arrivals) this.#listed.add(name);
    const entries = [...this.#listed].flatMap((name) => all.get(name) ?? []);
    this.#cache = { result, progress, entries };
    return entries;
  }

  /** The columns that both sides have, in table order, however the list is arranged. */
  shared({ result }: TableRun): PlannedColumn[] {
    const columns = this.#planned.length > 0 ? this.#planned : result.columns;
    return columns.filter(({ types }) => types.old !== null && types.new !== null);
  }

  /** False when verdicts have come in since it was sorted, and sorting again would change it. */
  isWorstFirst(run: TableRun): boolean {
    const inOrder = (entry: ColumnEntry, index: number, all: readonly ColumnEntry[]) =>
      byVerdict(all[index - 1] ?? entry, entry) <= 0;
    return this.sorted && this.entries(run).every(inOrder);
  }

  arrange(change: { readonly sorted?: boolean; readonly divergingOnly?: boolean }): void {
    Object.assign(this, change);
    this.#listed = new Set();
    this.#cache = undefined;
  }
}
