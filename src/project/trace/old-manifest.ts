import { type Manifest, readManifest } from '../../dbt/manifest.ts';
import { Problem } from '../../model/errors.ts';
import type { Project } from '../project.ts';

export async function readOldManifest(project: Project): Promise<Manifest | undefined> {
  const path = project.oldManifestPath();
  if (path === undefined) return undefined;
  if (path !== project.manifestPath) return readManifest(path);
  throw new Problem(
    'input',
    `dbt.old_manifest and dbt.manifest are both ${path}. The first must be the old project's.`,
  );
}
