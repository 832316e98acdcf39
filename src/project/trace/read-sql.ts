// The SQL of a project's two sides. This loads the parser, so it is imported on demand.
import { engineOf } from '../../dbt/engine.ts';
import type { Manifest } from '../../dbt/manifest.ts';
import { ProjectSql } from '../../dbt/sql/project-sql.ts';
import { counterpartOf } from '../../dbt/sql/shared-steps.ts';
import { suspectsIn } from '../../dbt/sql/suspects.ts';
import type { SqlEvidence } from '../../engine/trace/blame.ts';
import { type Finding, partOf } from '../../engine/trace/findings.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import { ROWS } from '../../model/sql-graph.ts';

/** `sides` needs the old manifest. */
export type ReadSql = SqlEvidence & { readonly sides?: Both<ProjectSql> };

/** The column and the rows pass through the same text on both sides, with no corner in it if the engines differ. */
function isUnchanged(sql: Both<ProjectSql>, { stage, result, column }: Finding): boolean {
  const next = sql.new.manifest.nodes.get(stage);
  const old = next && counterpartOf(next, sql.old.manifest);
  if (!next || !old) return false;
  const model = { old, new: next };
  const names = [...(column ? [column.name] : []), ...(result.key?.columns ?? [])];
  const suspects = both((side) => {
    const parts = [[...names.map((name) => partOf(result, name, side)), ROWS]];
    const isInside = (id: string) => sql[side].manifest.nodes.get(id)?.ephemeral ?? true;
    return suspectsIn(sql[side], { stage: model[side].id, parts, passes: (use) => isInside(use.stage) });
  });
  if (SIDES.some((side) => sql[side].whyUnread(model[side].id) || suspects[side].length === 0)) return false;
  const texts = both((side) => suspects[side].map(({ text }) => text).join('\n'));
  const engines = both((side) => engineOf(sql[side].manifest));
  const isOneEngine = engines.new !== undefined && engines.old === engines.new;
  return texts.old === texts.new && (isOneEngine || suspects.new.every(({ corners }) => corners.length === 0));
}

export async function readSql(manifest: Manifest, oldManifest: Manifest | undefined): Promise<ReadSql> {
  const graph = await ProjectSql.open(manifest);
  if (!oldManifest) return { graph };
  const sides = { old: await ProjectSql.open(oldManifest), new: graph };
  return { graph, sides, isUnchanged: (finding) => isUnchanged(sides, finding) };
}
