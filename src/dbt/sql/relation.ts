// The rows of a query or a table, as far as lineage goes.
import { ANY, along, DIRECT, Extent, type Part, type Path, ROWS, type Use, useId } from '../../model/sql-graph.ts';
import type { Span } from './references.ts';

/** An expression that a part passes through. A `copy` only names a column, under the same name. */
export type Passage = { readonly names: Span; readonly copy: boolean };

export type Flow = { readonly uses: readonly Use[]; readonly passages: readonly Passage[] };

/** Columns are asked for by name, so that `*` over a table needs no schema. */
export interface Relation {
  /** In order, where all of them are known. */
  readonly columns?: readonly string[];
  /** `undefined` where that depends on a table's columns. */
  has(column: string): boolean | undefined;
  flow(part: Part): Flow;
}

export function merged(flows: readonly Flow[], path: Path = DIRECT): Flow {
  return {
    uses: flows.flatMap(({ uses }) => uses.map((use) => ({ ...use, path: along(path, use.path) }))),
    passages: flows.flatMap(({ passages }) => passages),
  };
}

export function distinct({ uses, passages }: Flow): Flow {
  return {
    uses: [...new Map(uses.map((use) => [useId(use), use])).values()],
    passages: [...new Map(passages.map((passage) => [passage.names.start, passage])).values()],
  };
}

/** A table or a CTE, to whoever reads it: flows end there. */
export function stageRelation(stage: string, inside?: Pick<Relation, 'columns' | 'has'>): Relation {
  return {
    columns: inside?.columns,
    has: (column) => inside?.has(column),
    flow: (part) => ({ uses: [{ stage, part, path: DIRECT }], passages: [] }),
  };
}

/** Every part is made from the same things, as with UNNEST or PIVOT. */
export function opaque(flow: () => Flow, columns: readonly string[] = []): Relation {
  const known = columns.length > 0 ? columns : undefined;
  return { columns: known, has: (column) => known?.includes(column), flow };
}

/** Constants, or a table that is none of the project's. */
export const NO_INPUTS = opaque(() => merged([]));

/** The relation with its first columns called by other names: `t(a, b)`, or a later branch of a UNION. */
export function renamed(relation: Relation, names: readonly string[]): Relation {
  if (names.length === 0) return relation;
  const { columns: own } = relation;
  const columns = own && [...names, ...own.slice(names.length)];
  const ownName = (part: Part) => (names.includes(part) ? (own?.[names.indexOf(part)] ?? ANY) : part);
  return {
    columns,
    has: (column) => names.includes(column) || columns?.includes(column),
    flow: (part) => relation.flow(ownName(part)),
  };
}

/** A UNION, INTERSECT or EXCEPT. Unless it keeps all rows, any column can decide which stay. */
export function combined(left: Relation, right: Relation, options: { keepsAll: boolean; byName: boolean }): Relation {
  // Branches of `*` nearly always have the same names.
  const aligned = !options.byName && left.columns && right.columns ? renamed(right, left.columns) : right;
  const branches = [left, aligned];
  return {
    columns: options.byName ? undefined : left.columns,
    has: (column) => (options.byName && aligned.has(column) !== false ? aligned.has(column) : left.has(column)),
    flow(part) {
      const flowsOf = (wanted: Part) => branches.map((branch) => branch.flow(wanted));
      return part === ROWS && !options.keepsAll
        ? merged(flowsOf(ANY), along(DIRECT, { exact: true, gathered: Extent.group }))
        : merged(flowsOf(part));
    },
  };
}
