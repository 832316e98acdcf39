// A model's SQL, as the manifest has it now, in place of its table on the new side.
import { compiledSql, editedSinceCompiled, whyNotToRun } from '../dbt/compiled.ts';
import { readManifest } from '../dbt/manifest.ts';
import { Problem } from '../model/errors.ts';
import type { TableSpec } from '../model/spec.ts';
import { dbtNodeNamed, requireDbt, tableNamer } from './dbt-tables.ts';
import type { Project } from './project.ts';

/** Reads the manifest afresh, since the fix may have been compiled after the project was opened. */
export async function specToTry(project: Project, name: string): Promise<TableSpec> {
  const opened = requireDbt(project, 'Trying a model').manifest;
  const known = dbtNodeNamed(project, opened, name);
  const manifest = await readManifest(opened.path);
  const node = manifest.nodes.get(known.id);
  if (!node) throw new Problem('input', `The dbt manifest ${manifest.path} no longer has ${known.name}.`);
  const obstacle = whyNotToRun(node);
  if (obstacle) throw new Problem('input', obstacle);
  const { spec } = project.table(tableNamer(project)(known));
  return {
    ...spec,
    query: { old: spec.query?.old, new: compiledSql(node) },
    queryAsWritten: { old: spec.queryAsWritten?.old },
    queryLines: { old: spec.queryLines?.old },
    tried: { model: node.name, editedFiles: editedSinceCompiled(node, manifest) },
  };
}
