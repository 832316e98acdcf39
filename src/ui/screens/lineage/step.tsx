import type { ReactNode } from 'react';
import { Page } from '../../components/layout/page.tsx';
import { Inside } from '../../components/results/trace-inside.tsx';
import { Screen } from '../../components/screen.tsx';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useLive } from '../../hooks/use-live.ts';
import { useChild } from '../../hooks/use-navigation.ts';
import { useScroll } from '../../hooks/use-scroll.ts';
import type { ProjectSession } from '../../store/project-session.ts';
import { copyPlaceAction } from './copy-place.ts';
import { tryAction } from './try.tsx';
import type { TraceStore } from './use-trace.ts';

type Props = {
  readonly session: ProjectSession;
  readonly store: TraceStore;
  /** The root's. */
  readonly id: string;
  /** The screen of the root's own comparison. */
  readonly comparison: ReactNode;
};

/** The search inside a root, and the step of SQL that it ends on. */
export function StepScreen({ session, store, id, comparison }: Props) {
  const explorer = useExplorer();
  const child = useChild();
  const scroll = useScroll();
  const root = useLive(store).trace?.roots.find((each) => each.id === id);
  return (
    <Screen
      crumb={`inside ${root?.table}`}
      child={child}
      actions={{
        try: root && tryAction(child, session, root),
        copy: copyPlaceAction(explorer, root),
        open: { label: 'compare table', run: () => child.open(comparison) },
        ...scroll.actions,
      }}
    >
      <Page title={root?.table} scroll={scroll}>
        {root?.inside && <Inside inside={root.inside} />}
      </Page>
    </Screen>
  );
}
