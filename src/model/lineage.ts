export type LineageNode = {
  /** Unique in the lineage: dbt's `model.shop.orders`. */
  readonly id: string;
  /** What the project calls the table: dbt's alias, after its schema where two nodes share one. */
  readonly table: string;
  readonly kind: 'model' | 'seed' | 'snapshot' | 'source';
  /** Never stored: dbt pastes it into its children as a CTE. */
  readonly ephemeral: boolean;
  /** Ids, each of which is in the lineage. */
  readonly parents: readonly string[];
  /** The file that defines it, relative to the dbt project. */
  readonly file?: string;
};

/** By id, with every node after its parents. */
export type Lineage = ReadonlyMap<string, LineageNode>;

/** The ids of these nodes and of all they are built from, parents first. */
export function withAncestors(lineage: Lineage, ids: Iterable<string>): Set<string> {
  const found = new Set(ids);
  for (const id of found) for (const parent of lineage.get(id)?.parents ?? []) found.add(parent);
  return new Set([...lineage.keys()].filter((id) => found.has(id)));
}

/** The ids of these nodes and of all that is built from them, parents first. */
export function withDescendants(lineage: Lineage, ids: Iterable<string>): Set<string> {
  const starts = new Set(ids);
  const found = new Set<string>();
  for (const { id, parents } of lineage.values()) {
    if (starts.has(id) || parents.some((parent) => found.has(parent))) found.add(id);
  }
  return found;
}
