// A model's SQL, as the manifest has it now, in place of its table on the new side.
import { compiledSql } from '../dbt/compiled.ts';
import { readManifest } from '../dbt/manifest.ts';
import { Problem } from '../model/errors.ts';
import type { TableSpec } from '../model/spec.ts';
import { dbtNodeNamed, requireDbt, tableNamer } from './dbt-tables.ts';
import type { Project } from './project.ts';

/** Reads the manifest afresh, since the fix may have been compiled after the project was opened. */
export async function specToTry(project: Project, name: string): Promise<TableSpec> {
  const { manifest } = requireDbt(project, 'Trying a model');
  const node = dbtNodeNamed(project, manifest, name);
  const now = (await readManifest(manifest.path)).nodes.get(node.id);
  const sql = now && compiledSql(now);
  if (!sql) throw new Problem('input', `${manifest.path} has no compiled SQL for ${node.name}. Run \`dbt compile\`.`);
  const { spec } = project.table(tableNamer(project)(node));
  return { ...spec, query: { ...spec.query, new: sql } };
}
