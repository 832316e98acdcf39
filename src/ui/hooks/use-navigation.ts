import { createContext, type ReactNode, use, useCallback, useState } from 'react';
import type { Trail } from '../store/explorer.ts';

/** Where a screen stands among the open ones. */
type Level = {
  readonly trail: Trail;
  /** Closes it. The first screen has none. */
  readonly back?: () => void;
  /** The help, the SQL log or the save screen is open over it. */
  readonly covered: boolean;
};

export const LevelContext = createContext<Level>({ trail: { crumbs: [] }, covered: false });

export const useLevel = () => use(LevelContext);

export type Child = {
  readonly screen: ReactNode;
  readonly open: (screen: ReactNode) => void;
  readonly close: () => void;
};

/** The screen that was opened from this one. Give it to `Screen`, which shows it in this one's place. */
export function useChild(): Child {
  const [screen, open] = useState<ReactNode>();
  return { screen, open, close: useCallback(() => open(undefined), []) };
}
