import type { Project } from '../../project/project.ts';
import type { Explorer } from '../state/explorer.ts';
import { ExplorerSession } from '../state/explorer-session.ts';
import { Preferences } from '../state/preferences.ts';
import type { Screen } from '../state/screen.ts';
import { ComparisonScreen } from './comparison.ts';
import { TablesScreen } from './tables.ts';

/** Starts a session on the project, and gives the screen that it begins with. */
export function homeScreen(
  explorer: Explorer,
  project: Project,
  { listFirst }: { readonly listFirst: boolean },
): Screen {
  const session = new ExplorerSession(explorer, project, new Preferences(project.configPath));
  explorer.session = session;
  if (listFirst || project.onlyTable === undefined) return new TablesScreen(explorer, session);
  return new ComparisonScreen(explorer, { session, spec: session.table(project.onlyTable).spec });
}

export function lastEnvironment(configPath: string): string | undefined {
  return new Preferences(configPath).environment;
}
