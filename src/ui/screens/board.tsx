import { useEffect, useMemo, useRef, useState } from 'react';
import { parseSize, SIZE_HINT } from '../../config/size.ts';
import { DEFAULT_WATCH, type WatchLimits, type WatchState } from '../../engine/gate/watch.ts';
import { Problem } from '../../model/errors.ts';
import { formatBytes, plural } from '../../model/format.ts';
import { SIDES } from '../../model/sides.ts';
import { formatSpent } from '../../present/display/cost.ts';
import { formatSeconds } from '../../present/display/time.ts';
import { WATCH_ENDS } from '../../present/display/trends.ts';
import { BoardView, useBoardList } from '../components/results/board-view.tsx';
import { Screen } from '../components/screen.tsx';
import { Joined, Line, Span } from '../components/text.tsx';
import { useConfig } from '../hooks/use-config.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useLive, useTicks } from '../hooks/use-live.ts';
import { useChild } from '../hooks/use-navigation.ts';
import { keyOf } from '../keys.ts';
import { Board, type BoardEntry, isFailing } from '../store/board.ts';
import type { ProjectSession } from '../store/project-session.ts';
import type { Questions } from '../store/prompt.ts';
import { ComparisonScreen } from './comparison/comparison.tsx';
import { lineageAction } from './lineage/lineage.tsx';
import { SuggestScreen } from './suggest/suggest.tsx';

const LONGEST_INTERVAL = 86_400;

function checkInterval(answer: string): void {
  if (!(Number(answer) > 0 && Number(answer) <= LONGEST_INTERVAL))
    throw new Problem('input', 'It must be a number of seconds, up to a day.');
}

function checkBudget(answer: string): void {
  if (!(parseSize(answer) > 0)) throw new Problem('input', `It must be ${SIZE_HINT}.`);
}

function watchQuestions({ project }: ProjectSession, watch: (limits: WatchLimits) => void): Questions {
  const billed = SIDES.some((side) => project.drivers[side].priceUsd);
  const budget = {
    label: 'Stop before scanning more than',
    suggestion: formatBytes(DEFAULT_WATCH.budgetBytes),
    check: checkBudget,
  };
  return {
    questions: [
      { label: 'Seconds between rounds', suggestion: String(DEFAULT_WATCH.intervalSeconds), check: checkInterval },
      ...(billed ? [budget] : []),
    ],
    verb: 'watch',
    onDone: ([interval, size]) =>
      watch({ intervalSeconds: Number(interval), budgetBytes: size ? parseSize(size) : undefined }),
  };
}

function WatchLine({ state, running }: { readonly state: WatchState | undefined; readonly running: boolean }) {
  useTicks(running);
  const wait = Math.ceil(((state?.nextRoundAt ?? 0) - Date.now()) / 1000);
  const going = {
    tone: 'accent' as const,
    text: `Watching: round ${(state?.round ?? 0) + 1}${wait > 0 ? ` in ${formatSeconds(wait)}` : ''}`,
  };
  const { tone, text } = state?.end ? WATCH_ENDS[state.end] : running ? going : WATCH_ENDS.stopped;
  return (
    <Line>
      <Joined>
        <Span tone={tone}>{text}</Span>
        {state?.end && plural(state.round, 'round')}
        {state && `${formatSpent(state.spent, state.budgetBytes)} so far`}
      </Joined>
    </Line>
  );
}

type Props = {
  readonly session: ProjectSession;
  readonly crumb: string;
  readonly tables: readonly string[];
  /** The tables as an edited config has them. */
  readonly chooseAgain: (signal: AbortSignal) => Promise<readonly string[]>;
};

/** Tables under the gate, filling in live, worst first. */
export function BoardScreen({ session, crumb, tables: first, chooseAgain }: Props) {
  const explorer = useExplorer();
  const child = useChild();
  const [tables, setTables] = useState(first);
  const board = useMemo(() => new Board(explorer, session, tables), [explorer, session, tables]);
  useEffect(() => board.open(), [board]);
  const { entries, running, watch } = useLive(board.store);
  const chosenUnder = useRef(session.project);
  const list = useBoardList(entries);
  const entry = list.selected;
  const config = useConfig(session, entry?.name, () => {
    if (session.project === chosenUnder.current) return board.start(entries);
    board.stop();
    explorer.work.start(async (signal) => {
      const { project } = session;
      setTables(await chooseAgain(signal));
      chosenUnder.current = project;
    });
  });
  const failing = useMemo(() => (running ? [] : entries.filter(isFailing)), [running, entries]);
  const proven = useMemo(
    () => (running ? [] : entries.filter((each) => board.isProven(each))),
    [running, entries, board],
  );

  const open = ({ name, run, verdict, pending }: BoardEntry) => {
    list.hold();
    child.open(
      <ComparisonScreen
        session={session}
        open={() => (verdict || pending ? { run } : session.attempt(session.table(name).spec))}
        lineageAction={lineageAction}
      />,
    );
  };
  // A table that was paired joins the board. Otherwise only those whose settings changed are compared again.
  const takeUp = () =>
    explorer.work.start(async (signal) => {
      const chosen = await chooseAgain(signal);
      chosenUnder.current = session.project;
      if (chosen.length !== tables.length) setTables(chosen);
      else board.start(board.store.getState().entries.filter(({ verdict }) => !verdict));
    });
  const suggest = () => {
    const verdicts = new Map(entries.map(({ name, verdict }) => [name, verdict]));
    const scope = { tables, alsoRenamed: true, known: (name: string) => verdicts.get(name) };
    child.open(<SuggestScreen session={session} scope={scope} onAccepted={takeUp} />);
  };
  const pinProven = () => {
    for (const { name, verdict } of proven)
      session.edit({ kind: 'pin', table: name, key: verdict?.key?.columns ?? [] });
    board.start(proven);
    explorer.say(`Pinned ${plural(proven.length, 'key')}. Press ${keyOf('save')} to review and save.`);
  };
  return (
    <Screen
      crumb={crumb}
      child={child}
      actions={{
        open: entry && (() => open(entry)),
        suggest: failing.length > 0 && suggest,
        watch: running
          ? watch && { label: 'stop watching', run: () => board.stop() }
          : failing.length > 0 &&
            (() => explorer.ask(watchQuestions(session, (limits) => board.start(failing, limits)))),
        pinAll: proven.length > 0 && pinProven,
        lineage: entry && lineageAction(child, session, entry.name),
        rerun: !running && config.rerun,
        edit: config.edit,
        ...list.actions,
      }}
    >
      <BoardView
        title={crumb}
        entries={entries}
        list={list}
        status={watch && <WatchLine state={watch.state} running={running} />}
      />
    </Screen>
  );
}
