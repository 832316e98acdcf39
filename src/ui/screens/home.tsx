import { useStore } from 'zustand';
import { Pane } from '../components/layout/pane.tsx';
import { Screen } from '../components/screen.tsx';
import { Line } from '../components/text.tsx';
import { useExplorer } from '../hooks/use-explorer.ts';
import type { ProjectSession } from '../store/project-session.ts';
import { TableScreen } from './lineage/lineage.tsx';
import { MenuScreen } from './menu.tsx';
import { ReportScreen } from './report.tsx';
import { TablesScreen } from './tables/tables.tsx';

function WelcomeScreen({ onChoice }: { readonly onChoice: (command: 'demo' | 'init') => void }) {
  const explorer = useExplorer();
  const choice = (name: 'demo' | 'init', detail: string) => ({
    name,
    detail,
    choose() {
      onChoice(name);
      explorer.end('quit');
    },
  });
  return (
    <MenuScreen
      crumb="welcome"
      text={
        'There is no driftscope.yml here or in a folder above.\nTo compare two files or folders without one, run: driftscope OLD NEW'
      }
      choices={[
        choice('demo', 'Explore a generated migration'),
        choice('init', 'Connect your two sides and write a driftscope.yml'),
      ]}
    />
  );
}

function ProjectScreen({ session, listFirst }: { readonly session: ProjectSession; readonly listFirst: boolean }) {
  // Another environment starts afresh.
  const visit = useStore(session.store, (state) => state.visit);
  const { onlyTable } = session.project;
  if (listFirst || onlyTable === undefined) return <TablesScreen key={visit} session={session} />;
  return <TableScreen session={session} table={onlyTable} />;
}

/** The first screen, from which all others are opened. */
export function HomeScreen({ doing }: { readonly doing: string }) {
  const { store } = useExplorer();
  const start = useStore(store, (state) => state.start);
  const session = useStore(store, (state) => state.session);
  if (start?.kind === 'welcome') return <WelcomeScreen onChoice={start.onChoice} />;
  if (start?.kind === 'report') return <ReportScreen report={start.report} runs={start.runs} />;
  if (start && session) return <ProjectScreen session={session} listFirst={start.listFirst} />;
  return (
    <Screen crumb="opening" actions={{}}>
      <Pane>
        <Line tone="dim">{doing}...</Line>
      </Pane>
    </Screen>
  );
}
