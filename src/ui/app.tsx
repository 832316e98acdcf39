import { useCallback, useMemo } from 'react';
import { useStore } from 'zustand';
import { Area } from './components/layout/area.tsx';
import { ExplorerContext, useExplorer } from './hooks/use-explorer.ts';
import { LevelContext } from './hooks/use-navigation.ts';
import { WideContext } from './hooks/use-room.ts';
import { HelpScreen } from './screens/help.tsx';
import { HomeScreen } from './screens/home.tsx';
import { LogScreen } from './screens/log.tsx';
import { SaveScreen } from './screens/save.tsx';
import type { Explorer, OpenOverlay } from './store/explorer.ts';

/** The smallest terminal with framed panes side by side. */
const WIDE = { width: 120, height: 20 };
const FIRST_TRAIL = { crumbs: [] };

function OverlayScreen({ overlay, covered }: { readonly overlay: OpenOverlay; readonly covered: boolean }) {
  const explorer = useExplorer();
  const { session } = explorer;
  const back = useCallback(() => explorer.closeOverlay(overlay), [explorer, overlay]);
  const level = useMemo(() => ({ trail: overlay.trail, back, covered }), [overlay, back, covered]);
  return (
    <LevelContext value={level}>
      {overlay.kind === 'help' && <HelpScreen commands={overlay.commands} />}
      {overlay.kind === 'log' && session && <LogScreen session={session} />}
      {overlay.kind === 'save' && session && <SaveScreen session={session} quitting={overlay.quitting} />}
    </LevelContext>
  );
}

export function App({ explorer, doing }: { readonly explorer: Explorer; readonly doing: string }) {
  const size = useStore(explorer.terminal.size);
  const overlays = useStore(explorer.store, (state) => state.overlays);
  const covered = overlays.length > 0;
  const level = useMemo(() => ({ trail: FIRST_TRAIL, covered }), [covered]);
  return (
    <ExplorerContext value={explorer}>
      <WideContext value={size.width >= WIDE.width && size.height >= WIDE.height}>
        <Area {...size}>
          <LevelContext value={level}>
            <HomeScreen doing={doing} />
          </LevelContext>
          {overlays.map((overlay) => (
            <OverlayScreen key={overlay.kind} overlay={overlay} covered={overlay !== overlays.at(-1)} />
          ))}
        </Area>
      </WideContext>
    </ExplorerContext>
  );
}
