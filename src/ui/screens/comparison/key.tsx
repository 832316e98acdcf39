import { setTimeout as sleep } from 'node:timers/promises';
import { useCallback, useMemo, useState } from 'react';
import type { Comparison } from '../../../comparison/comparison.ts';
import type { KeyCandidate } from '../../../model/drill.ts';
import type { PlannedColumn } from '../../../model/events.ts';
import type { Side } from '../../../model/sides.ts';
import type { Fields } from '../../components/fields.ts';
import { Above, WithDetail } from '../../components/layout/split.tsx';
import { List } from '../../components/list.tsx';
import { Labelled, Section } from '../../components/remarks.tsx';
import { KeyCheck, Uniqueness } from '../../components/results/key-check.tsx';
import { Screen } from '../../components/screen.tsx';
import { TaskStatus } from '../../components/task-status.tsx';
import { Dim, Paragraph } from '../../components/text.tsx';
import { useDrill } from '../../hooks/use-drill.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useList } from '../../hooks/use-list.ts';
import { useWide } from '../../hooks/use-room.ts';
import { useTask } from '../../hooks/use-task.ts';
import { tail, widest } from '../../text/width.ts';

type Option = { readonly candidate: KeyCandidate } | { readonly column: PlannedColumn };

/** Each check scans both sides, so a few quick toggles share one. */
const SETTLE_MS = 250;
const CHECK_LINES = 6;
const WIDEST_NAME = 44;
const NO_KEY: readonly string[] = [];

const sameColumns = (a: readonly string[], b: readonly string[]) =>
  a.length === b.length && a.every((name) => b.includes(name));
const nameOf = (option: Option) => ('column' in option ? option.column.name : option.candidate.columns.join(', '));
const aboutOf = (option: Option) => ('candidate' in option ? option.candidate.rule : (option.column.types.new ?? ''));

function fieldsFor(options: readonly Option[], chosen: readonly string[]): Fields<Option> {
  const box = (option: Option) => {
    if ('column' in option) return chosen.includes(option.column.name) ? '[x]' : '[ ]';
    return sameColumns(chosen, option.candidate.columns) ? '(*)' : '( )';
  };
  const unique = (side: Side) => (option: Option) =>
    'candidate' in option && (
      <Uniqueness share={option.candidate.uniqueness[side]} estimated={option.candidate.estimated} />
    );
  return [
    {
      title: 'CANDIDATES, THEN COLUMNS',
      width: 4 + Math.min(WIDEST_NAME, widest(options.map(nameOf))),
      // Candidates tend to start with the same columns, so it is the start that is cut.
      cell: (option, width) => `${box(option)} ${tail(nameOf(option), width - 4)}`,
    },
    { title: 'OLD', width: 6, align: 'right', drop: 1, cell: unique('old') },
    { title: 'NEW', width: 6, align: 'right', drop: 1, cell: unique('new') },
    { title: 'RULE OR TYPE', width: 12, grow: true, drop: 2, cell: (option) => <Dim>{aboutOf(option)}</Dim> },
  ];
}

type Props = {
  readonly comparison: Comparison;
  /** Those that both sides have. */
  readonly columns: readonly PlannedColumn[];
  readonly onPin: (key: readonly string[]) => void;
};

/** Choosing a key: the engine's candidates, then every column, with the counts that the choice would give. */
export function KeyScreen({ comparison, columns, onPin }: Props) {
  const explorer = useExplorer();
  const wide = useWide();
  const used = useDrill().run.result.key;
  const [edited, setEdited] = useState<readonly string[]>();
  const chosen = edited ?? used?.columns ?? NO_KEY;
  const candidates = useTask(useCallback((signal) => comparison.keyCandidates(signal), [comparison]));
  const options = useMemo(
    (): Option[] => [
      ...(candidates.value ?? []).map((candidate) => ({ candidate })),
      ...columns.map((column) => ({ column })),
    ],
    [candidates.value, columns],
  );
  const list = useList(options, { id: (option) => `${'column' in option}:${nameOf(option)}`, searchText: nameOf });
  const fields = useMemo(() => fieldsFor(options, chosen), [options, chosen]);

  const counted = chosen.length === 0 || sameColumns(chosen, used?.columns ?? NO_KEY);
  const count = useCallback(
    async (signal: AbortSignal) => {
      await sleep(SETTLE_MS, undefined, { signal });
      return comparison.checkKey(chosen, signal);
    },
    [comparison, chosen],
  );
  const check = useTask(counted ? undefined : count);
  const counts = counted ? chosen.length > 0 && used : check.value;

  const option = list.selected;
  const toggled = (name: string) =>
    chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name];
  const choose = (it: Option) => {
    setEdited('column' in it ? toggled(it.column.name) : it.candidate.columns);
    list.hold();
  };
  const chosenKey = (
    <Labelled label="Key">
      <Paragraph tone={chosen.length > 0 ? 'accent' : 'dim'} lines={wide ? undefined : 1}>
        {chosen.join(', ') || 'none chosen'}
      </Paragraph>
      {counts ? <KeyCheck counts={counts} /> : <TaskStatus task={check} doing="Counting keys on both sides" />}
    </Labelled>
  );
  const about = (
    <>
      <TaskStatus task={candidates} doing="Looking for candidates" />
      {option && 'candidate' in option && <Paragraph tone="dim">{`${nameOf(option)}: ${aboutOf(option)}`}</Paragraph>}
    </>
  );
  return (
    <Screen
      crumb="key"
      actions={{
        toggle: option && { label: 'column' in option ? 'toggle' : 'choose', run: () => choose(option) },
        pin: chosen.length > 0 && (() => onPin(chosen)),
        open: option && { label: '', run: () => choose(option) },
        ...candidates.actions,
        ...check.actions,
        ...list.actions,
        copy: chosen.length > 0 && (() => explorer.copy('the key', chosen.join(','))),
      }}
    >
      <WithDetail
        share={0.55}
        title="Chosen key"
        detail={
          <>
            {chosenKey}
            <Section>{about}</Section>
          </>
        }
        brief={about}
        briefLines={2}
      >
        <Above content={chosenKey} lines={wide ? 0 : CHECK_LINES}>
          <List title="Keys" list={list} fields={fields} />
        </Above>
      </WithDetail>
    </Screen>
  );
}
