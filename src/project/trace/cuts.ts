// The comparison of one step that a model's old and new SQL share.
import type { ProjectSql } from '../../dbt/sql/project-sql.ts';
import type { Staged } from '../../dbt/sql/shared-steps.ts';
import type { TableResult } from '../../model/result.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import { ROWS, upstreamOf } from '../../model/sql-graph.ts';

/** One side of the model that is searched. */
export type ModelSide = {
  readonly sql: ProjectSql;
  /** Of a table that the trace compared. */
  resultOf(stage: string): TableResult | undefined;
};

/** Under a `*`, the tables that were compared tell. */
function hasColumn({ sql, resultOf }: ModelSide, { stage }: Staged, column: string): boolean {
  const part = column.toLowerCase();
  const isInside = (use: { readonly stage: string }) => !resultOf(use.stage);
  const own = sql.step(stage) ?? sql.step(sql.usesOf(stage, ROWS)[0]?.stage ?? '');
  return (
    own?.relation.has(part) ??
    upstreamOf(sql, stage, [part], isInside).some(
      (use) => use.part === part && resultOf(use.stage)?.columns.some(({ name }) => name.toLowerCase() === part),
    )
  );
}

function storedName({ node }: Staged, { sql }: ModelSide): string {
  return node.schema && node.schema !== sql.manifest.targetSchema ? `${node.schema}.${node.alias}` : node.alias;
}

/**
 * It takes over the table's rules, and its key and dates where the step has those columns. `where` and `sql` are
 * written for the finished table, so they apply only to the last SELECT.
 */
export function cutSpec(table: TableSpec, root: string, pair: Both<Staged>, sides: Both<ModelSide>): TableSpec {
  const query = both((side) => pair[side].step?.cut());
  if (pair.new.step?.names.length === 0) return { ...table, query, queryAsWritten: undefined, queryLines: undefined };
  const has = (column: string) => SIDES.every((side) => hasColumn(sides[side], pair[side], column));
  const feeds = upstreamOf(sides.new.sql, root, [ROWS], (use) => !sides.new.resultOf(use.stage));
  const isSummed = feeds.some(({ stage, part, path }) => stage === pair.new.stage && part === ROWS && path.gathered);
  const key = !isSummed && table.key?.columns.every(has) ? table.key : undefined;
  const { dateColumn, since, until, tolerance, trim, ignore, columnOverrides, timeoutSeconds, exact, mask } = table;
  const rules = Object.entries(table.columns ?? {}).map(([name, { sql, sqlAsWritten, ...rule }]) => [name, rule]);
  return {
    name: pair.new.name,
    names: both((side) => (query[side] ? undefined : storedName(pair[side], sides[side]))),
    query,
    key,
    sample: key && table.sample,
    ...(dateColumn !== undefined && has(dateColumn) && { dateColumn, since, until }),
    columnDefaults: { ...table.columnDefaults, ...Object.fromEntries(rules) },
    ...{ tolerance, trim, ignore, columnOverrides, timeoutSeconds, exact, mask },
  };
}
