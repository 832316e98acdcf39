// What depends on what in a project's SQL. A stage is a table, or one step of a model: a CTE or its last SELECT.
import type { Lineage } from './lineage.ts';

/** A part of a stage: a column, by its name in lower case, or one of the two below. */
export type Part = string;
/** Which rows there are. */
export const ROWS: Part = '(rows)';
/** The rows and every column: all that can be said of SQL that was not read. */
export const ANY: Part = '(any)';

/** Over which rows: none but its own, a group of them, or all. */
export const Extent = { row: 0, group: 1, all: 2 } as const;

/** What happens to a value on its way to the part that uses it. */
export type Path = {
  /** It is matched, grouped by or hashed, so that the least change in it can change everything. */
  readonly exact: boolean;
  /** It counts only by which side of a constant it is on. */
  readonly threshold: boolean;
  /** Its row meets those of another table. */
  readonly joined: boolean;
  /** The `Extent` of the rows that are aggregated into one. */
  readonly gathered: number;
  /** The `Extent` of the rows that one row then bears on, as under a window. */
  readonly spread: number;
};

export const DIRECT: Path = { exact: false, threshold: false, joined: false, gathered: Extent.row, spread: Extent.row };
export const UNKNOWN_PATH: Path = {
  exact: true,
  threshold: false,
  joined: true,
  gathered: Extent.all,
  spread: Extent.all,
};

/** `earlier` is what happened to the value before. */
export function along(path: Path, earlier: Partial<Path>): Path {
  const { exact, threshold, joined, gathered, spread } = { ...DIRECT, ...earlier };
  return {
    exact: exact || (path.exact && !threshold),
    threshold: !exact && (threshold || path.threshold),
    joined: joined || path.joined,
    gathered: Math.max(gathered, path.gathered),
    // An aggregate that is joined goes back out to many rows.
    spread: Math.max(spread, path.spread, path.joined ? gathered : Extent.row),
  };
}

export const pathId = (path: Path) => Object.values(path).map(Number).join('');

export type Use = { readonly stage: string; readonly part: Part; readonly path: Path };

export const useId = ({ stage, part, path }: Use) => `${pathId(path)} ${stage} ${part}`;

/** A table's stage has the id of its node. */
export interface SqlGraph {
  /** What a part is made from, one stage up. */
  usesOf(stage: string, part: Part): readonly Use[];
  /** The node whose SQL the stage is. */
  modelOf(stage: string): string;
  /** Why some of a model's columns are taken to depend on whole tables. */
  whyUnread(model: string): string | undefined;
}

export const wholeTable = (stage: string): Use => ({ stage, part: ANY, path: UNKNOWN_PATH });

/** Each table depends on the whole of each of its parents. */
export function tableGraph(lineage: Lineage): SqlGraph {
  return {
    usesOf: (id) => lineage.get(id)?.parents.map(wholeTable) ?? [],
    modelOf: (id) => id,
    whyUnread: () => undefined,
  };
}

/** Everything that these parts of a stage are made from, nearest first, going on through each use that `passes`. */
export function upstreamOf(
  graph: SqlGraph,
  stage: string,
  parts: readonly Part[],
  passes: (use: Use) => boolean,
): Use[] {
  const found = new Map<string, Use>();
  function addUsesOf(from: Use): void {
    for (const use of graph.usesOf(from.stage, from.part)) {
      const further = { ...use, path: along(from.path, use.path) };
      found.set(useId(further), further);
    }
  }
  for (const part of parts) addUsesOf({ stage, part, path: DIRECT });
  for (const use of found.values()) if (passes(use)) addUsesOf(use);
  return [...found.values()];
}
