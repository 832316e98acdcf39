// What a command gives the explorer, and what it gets back.
import type { SavedRun } from '../history/runs.ts';
import type { Report } from '../model/result.ts';
import type { ConfigEdit, Project } from '../project/project.ts';

/** What the explorer opens on. */
export type Start =
  /** Two single files open on their comparison, unless `listFirst`. */
  | { readonly kind: 'project'; readonly project: Project; readonly listFirst: boolean }
  /** `runs` gives each table's trend up to the report. */
  | { readonly kind: 'report'; readonly report: Report; readonly runs: readonly SavedRun[]; readonly warning?: string }
  /** There is no config. Choosing ends the explorer, so that the chosen command has the terminal. */
  | { readonly kind: 'welcome'; readonly onChoice: (command: 'demo' | 'init') => void };

export type Opening = { readonly doing: string; readonly open: () => Promise<Start> };

export type Ending = 'quit' | 'interrupted';
export type Outcome = { readonly ending: Ending; readonly unsaved: readonly ConfigEdit[] };
