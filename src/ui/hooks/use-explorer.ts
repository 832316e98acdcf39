import { createContext, use } from 'react';
import { useStore } from 'zustand';
import type { Explorer } from '../store/explorer.ts';
import type { ProjectSession } from '../store/project-session.ts';

export const ExplorerContext = createContext<Explorer | undefined>(undefined);

export function useExplorer(): Explorer {
  const explorer = use(ExplorerContext);
  if (!explorer) throw new Error('There is no explorer above this component.');
  return explorer;
}

/** Undefined where there is no connection, as on a saved report. */
export function useSession(): ProjectSession | undefined {
  return useStore(useExplorer().store, ({ session }) => session);
}
