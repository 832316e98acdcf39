import type { Manifest } from '../../dbt/manifest.ts';
import type { SqlEvidence } from '../../engine/trace/blame.ts';
import { firstRoots } from '../../engine/trace/roots.ts';
import { withDescendants } from '../../model/lineage.ts';
import type { TableResult } from '../../model/result.ts';
import { tableGraph } from '../../model/sql-graph.ts';
import { provenDifferent } from '../../model/verdicts.ts';
import type { Project } from '../project.ts';

async function sqlOf(project: Project, manifest: Manifest): Promise<SqlEvidence> {
  const [{ readSql }, { readOldManifest }] = await Promise.all([import('./read-sql.ts'), import('./old-manifest.ts')]);
  // A gate does not fail for want of the old project, which a nightly job may not have.
  return readSql(manifest, await readOldManifest(project).catch(() => undefined));
}

/** Sets `root` on each differing table whose difference starts upstream, and on that table. Compares nothing. */
export async function withRoots(project: Project, results: readonly TableResult[]): Promise<TableResult[]> {
  const { dbt } = project;
  if (!dbt) return [...results];
  const { nodes } = dbt.manifest;
  const idOf = ({ name }: TableResult) => dbt.nodeFor(project.table(name).spec)?.id ?? '';
  const byId = new Map(results.map((result) => [idOf(result), result]));
  const differing = new Set(results.filter(provenDifferent).map(idOf));
  const tainted = withDescendants(nodes, differing);
  // Most runs have no difference below another, and need not wait for the parser.
  const isNested = [...differing].some((id) => nodes.get(id)?.parents.some((parent) => tainted.has(parent)));
  const roots = firstRoots(isNested ? await sqlOf(project, dbt.manifest) : { graph: tableGraph(nodes) }, byId);
  const explaining = new Set([...roots].flatMap(([id, root]) => (root === id ? [] : [root])));
  return results.map((result) => {
    const id = idOf(result);
    const root = roots.get(id) ?? id;
    return { ...result, root: explaining.has(root) ? byId.get(root)?.name : undefined };
  });
}
