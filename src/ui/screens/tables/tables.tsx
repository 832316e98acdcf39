import { useCallback, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { plural } from '../../../model/format.ts';
import { comparableTables } from '../../../project/dbt-skips.ts';
import type { Project, ProjectTable } from '../../../project/project.ts';
import { worstTablesFirst } from '../../components/results/table-lines.tsx';
import { Screen } from '../../components/screen.tsx';
import { TaskPane } from '../../components/task-status.tsx';
import { useConfig } from '../../hooks/use-config.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useList } from '../../hooks/use-list.ts';
import { useChild } from '../../hooks/use-navigation.ts';
import { useTask } from '../../hooks/use-task.ts';
import type { Explorer } from '../../store/explorer.ts';
import type { ProjectSession } from '../../store/project-session.ts';
import { BoardScreen } from '../board.tsx';
import { HistoryScreen } from '../history.tsx';
import { lineageAction, TableScreen } from '../lineage/lineage.tsx';
import { MenuScreen } from '../menu.tsx';
import { SuggestScreen } from '../suggest/suggest.tsx';
import { type Listing, listingOf, type TableEntry } from './listing.ts';
import { TablesView } from './tables-view.tsx';

const NOTHING: Listing = { entries: [], runnable: [], tiers: [] };

const nameOf = ({ name }: TableEntry) => name;

const ofTier = (tables: readonly ProjectTable[], tier?: number) =>
  tables.filter((table) => tier === undefined || (table.tier ?? 1) === tier);

/** Their names, less dbt's models that have nothing to be compared with. */
async function comparable(explorer: Explorer, project: Project, tables: readonly ProjectTable[], signal: AbortSignal) {
  const names = (chosen: readonly ProjectTable[]) => chosen.map(({ spec }) => spec.name);
  if (!project.dbt || tables.every(({ configured }) => configured)) return names(tables);
  explorer.say("Looking for dbt's tables on the old side...", 'dim');
  const found = await comparableTables(project, tables, signal, (text) => explorer.say(text, 'warn'));
  if (found.length === tables.length) explorer.clearNotice();
  return names(found);
}

/** Lists both sides, and again whenever the config has changed. */
function useListing(session: ProjectSession) {
  const project = useStore(session.store, (state) => state.project);
  return useTask(
    useCallback(
      async (signal: AbortSignal) =>
        (await Promise.all([listingOf(session, signal, project), session.results.readHistory()]))[0],
      [session, project],
    ),
  );
}

/** Everything on either side, by tier. */
export function TablesScreen({ session }: { readonly session: ProjectSession }) {
  const explorer = useExplorer();
  const child = useChild();
  const { project, results, preferences } = session;
  const listing = useListing(session);
  const { entries, runnable, tiers } = listing.value ?? NOTHING;
  // The order is taken when it is asked for, so that no line moves by itself.
  const [sorted, setSorted] = useState<{ readonly of: Listing['entries']; readonly entries: Listing['entries'] }>();
  const worstFirst = sorted?.of === entries ? sorted.entries : undefined;
  const initial = useMemo(() => preferences.recent(project.environment)[0]?.name, [preferences, project]);
  const list = useList(worstFirst ?? entries, { id: nameOf, searchText: nameOf, initial });
  const name = list.selected?.name;
  const config = useConfig(session, name, (changed) => changed || listing.restart());

  const sort = () => {
    setSorted(
      worstFirst
        ? undefined
        : { of: entries, entries: worstTablesFirst(entries, (entry) => results.of(entry.name) ?? {}) },
    );
    list.release();
  };

  const run = (tier?: number) => {
    const choose = (among: readonly ProjectTable[], signal: AbortSignal) =>
      comparable(explorer, session.project, ofTier(among, tier), signal);
    const chooseAgain = async (signal: AbortSignal) => choose((await listingOf(session, signal)).runnable, signal);
    const crumb = tier === undefined ? 'all tables' : `tier ${tier}`;
    explorer.work.start(async (signal) => {
      const tables = await choose(runnable, signal);
      child.open(<BoardScreen session={session} crumb={crumb} tables={tables} chooseAgain={chooseAgain} />);
    });
  };

  const chooseTier = () => {
    const choices = tiers.map((tier) => ({
      name: `tier ${tier}`,
      detail: plural(ofTier(runnable, tier).length, 'table'),
      choose: () => run(tier),
    }));
    child.open(<MenuScreen crumb="run tier" text="Compare which tier?" choices={choices} />);
  };

  const chooseEnvironment = () => {
    const choices = project.environments.map((name) => ({
      name,
      detail: name === project.environment ? 'in use' : undefined,
      choose: () => name !== project.environment && explorer.work.start(() => session.switchTo(name)),
    }));
    child.open(<MenuScreen crumb="environment" text="Compare the tables of which environment?" choices={choices} />);
  };

  const compare = (table: string) => child.open(<TableScreen session={session} table={table} />);
  const { filter, ...movement } = list.actions;
  return (
    <Screen
      crumb="tables"
      child={child}
      actions={{
        open: name !== undefined && { label: 'compare', run: () => compare(name) },
        filter,
        runAll: runnable.length > 0 && (() => run()),
        runTier: tiers.length > 0 && chooseTier,
        suggest:
          entries.length > 0 &&
          (() =>
            child.open(
              <SuggestScreen
                session={session}
                scope={{ tables: runnable.map(({ spec }) => spec.name), alsoRenamed: true }}
              />,
            )),
        lineage: name !== undefined && lineageAction(child, session, name),
        history: () => child.open(<HistoryScreen session={session} />),
        environment: project.environments.length > 1 && chooseEnvironment,
        sort: name !== undefined && { label: worstFirst ? 'by tier' : 'worst first', run: sort },
        rerun: { label: listing.error === undefined ? 'refresh' : 'retry', run: config.rerun },
        edit: config.edit,
        ...movement,
      }}
    >
      {listing.value ? (
        <TablesView session={session} entries={entries} list={list} />
      ) : (
        <TaskPane task={listing} doing="Listing the tables on both sides" />
      )}
    </Screen>
  );
}
