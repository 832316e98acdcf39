// A model's SQL, as the manifest has it now, in place of its table on the new side.
import { compiledSql, editedSinceCompiled, whyNotToRun } from '../dbt/compiled.ts';
import { currentManifest } from '../dbt/manifest.ts';
import { Problem } from '../model/errors.ts';
import type { TableSpec } from '../model/spec.ts';
import { dbtNodeNamed, requireDbt, tableNamer } from './dbt-tables.ts';
import type { Project } from './project.ts';

export async function specToTry(project: Project, name: string): Promise<TableSpec> {
  const manifest = await currentManifest(requireDbt(project, 'Trying a model').manifest);
  const node = dbtNodeNamed(project, manifest, name);
  const obstacle = whyNotToRun(node);
  if (obstacle) throw new Problem('input', obstacle);
  const { spec } = project.table(tableNamer(project)(node));
  return {
    ...spec,
    query: { old: spec.query?.old, new: compiledSql(node) },
    queryAsWritten: { old: spec.queryAsWritten?.old },
    queryLines: { old: spec.queryLines?.old },
    tried: { model: node.name, editedFiles: editedSinceCompiled(node, manifest) },
  };
}
