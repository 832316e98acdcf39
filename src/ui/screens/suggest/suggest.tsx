import { useCallback, useState } from 'react';
import { plural } from '../../../model/format.ts';
import { isChangeOfForm, type Suggestion } from '../../../model/suggestion.ts';
import { tablesOf, wordChange } from '../../../present/words/suggestions.ts';
import { editsOf, type SettingEdit } from '../../../project/edits.ts';
import type { SuggestEvent, SuggestOptions } from '../../../project/suggest/suggest.ts';
import { Screen } from '../../components/screen.tsx';
import { TaskPane } from '../../components/task-status.tsx';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useList } from '../../hooks/use-list.ts';
import { useLive } from '../../hooks/use-live.ts';
import { useLevel } from '../../hooks/use-navigation.ts';
import { useTask } from '../../hooks/use-task.ts';
import { keyOf } from '../../keys.ts';
import type { ProjectSession } from '../../store/project-session.ts';
import { SuggestionsView } from './suggestions-view.tsx';

const NONE: readonly Suggestion[] = [];

const idOf = ({ change, kinds }: Suggestion) => JSON.stringify([change, kinds]);
const searchText = (each: Suggestion) => [wordChange(each.change), ...tablesOf(each)].join(' ');

/** A column's settings can go in the defaults. A table's name, key and date cannot. */
const forAllTables = (suggestion: Suggestion): SettingEdit[] =>
  'column' in suggestion.change && suggestion.change.kind !== 'until_common'
    ? editsOf({ ...suggestion, everywhere: true })
    : [];

type Props = {
  readonly session: ProjectSession;
  readonly scope: Pick<SuggestOptions, 'tables' | 'alsoRenamed' | 'known'>;
  /** Called on leaving, if something was accepted. */
  readonly onAccepted?: () => void;
};

function useSuggestions(session: ProjectSession, scope: Props['scope']) {
  const [[done, total], setProgress] = useState<[number, number]>([0, 0]);
  const task = useTask(
    useCallback(
      async (signal: AbortSignal) => {
        const { suggest } = await import('../../../project/suggest/suggest.ts');
        function onEvent(event: SuggestEvent): void {
          if (event.type === 'queued') setProgress([0, event.tables]);
          else if (event.type === 'suggested') setProgress(([before, all]) => [before + 1, all]);
          else session.observe(event);
        }
        return suggest(session.withPins, { ...scope, signal, onEvent });
      },
      [session, scope],
    ),
  );
  return { task, doing: total > 1 ? `Trying settings: ${done} of ${plural(total, 'table')} done` : 'Trying settings' };
}

/** Settings that would take harmless differences away, to accept one by one or together. */
export function SuggestScreen({ session, scope, onAccepted }: Props) {
  const explorer = useExplorer();
  const { back } = useLevel();
  const [before] = useState(session.project);
  useLive(session.store);
  const { task, doing } = useSuggestions(session, scope);
  const all = task.value?.suggestions ?? NONE;
  const list = useList(all, { id: idOf, searchText });
  const isAccepted = (each: Suggestion) =>
    [editsOf(each), forAllTables(each)].some(([edit]) => edit && session.hasAccepted(edit));
  const open = all.filter((each) => !isAccepted(each));
  const forms = open.filter((each) => isChangeOfForm(each));

  function leave(): void {
    back?.();
    if (session.project !== before) onAccepted?.();
  }

  function accept(chosen: readonly Suggestion[], edits = chosen.flatMap(editsOf)): void {
    session.accept(edits);
    explorer.say(`Accepted ${plural(chosen.length, 'suggestion')}. Press ${keyOf('save')} to review and save.`);
    if (open.every((each) => chosen.includes(each))) leave();
    else list.moveTo(open.find((each) => !chosen.includes(each) && all.indexOf(each) > list.index));
  }

  const selected = list.selected && !isAccepted(list.selected) ? list.selected : undefined;
  const everywhere =
    selected && !selected.everywhere && session.project.onlyTable === undefined ? forAllTables(selected) : [];
  return (
    <Screen
      crumb="suggestions"
      actions={{
        accept: selected && (() => accept([selected])),
        acceptEverywhere: selected && everywhere.length > 0 && (() => accept([selected], everywhere)),
        acceptForms: forms.length > 0 && (() => accept(forms)),
        ...task.actions,
        ...list.actions,
        back: list.actions.back ?? { label: session.project === before ? 'back' : 'back and rerun', run: leave },
      }}
    >
      {task.value ? (
        <SuggestionsView found={task.value} list={list} isAccepted={isAccepted} />
      ) : (
        <TaskPane task={task} doing={doing} />
      )}
    </Screen>
  );
}
