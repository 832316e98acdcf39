import { isValidElement, useEffect, useMemo } from 'react';
import type { Subject } from '../../../model/drill.ts';
import type { TableResult } from '../../../model/result.ts';
import type { Slice, TableSpec } from '../../../model/spec.ts';
import { atFault, finished, hasEstimates, keysDiffer } from '../../../model/verdicts.ts';
import { findingsOf } from '../../../present/display/key-findings.ts';
import { tableNotes } from '../../components/results/remarks.ts';
import { Screen } from '../../components/screen.tsx';
import { type ColumnEntry, useColumnOrder } from '../../hooks/use-column-order.ts';
import { useConfig } from '../../hooks/use-config.ts';
import { type Drill, DrillContext } from '../../hooks/use-drill.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useList } from '../../hooks/use-list.ts';
import { type Child, useChild, useLevel } from '../../hooks/use-navigation.ts';
import { type Action, keyOf } from '../../keys.ts';
import { reportOfTable } from '../../store/copied-report.ts';
import type { Explorer } from '../../store/explorer.ts';
import type { Attempt, Place, ProjectSession } from '../../store/project-session.ts';
import { SuggestScreen } from '../suggest/suggest.tsx';
import { ColumnScreen } from './column.tsx';
import { ComparisonView } from './comparison-view.tsx';
import { KeyScreen } from './key.tsx';
import { UnmatchedScreen } from './unmatched.tsx';
import { useComparison } from './use-comparison.ts';
import { waiverQuestions } from './waiver.ts';
import { whereAction } from './where.tsx';
import { lookUpAction } from './whole-row.tsx';

const nameOf = ({ name }: ColumnEntry) => name;

async function copyReport(explorer: Explorer, result: TableResult, place: Place | undefined): Promise<void> {
  const { renderReport } = await import('../../../reports/render.ts');
  const report = await reportOfTable(result, place, explorer.session?.project);
  explorer.copy('the report, as Markdown,', await renderReport(report, 'md'));
}

type Props = {
  /** Absent for a result that was saved. */
  readonly session?: ProjectSession;
  /** Called once, for the comparison to start with. */
  readonly open: () => Attempt;
  readonly crumb?: string;
  /** The column that the cursor starts on. */
  readonly column?: string;
  readonly place?: Place;
  /** In place of comparing the same again. */
  readonly onRerun?: () => void;
  /** Handed in, because the lineage screen opens this one in turn. */
  readonly lineageAction?: (
    child: Child,
    session: ProjectSession,
    table: string,
    column?: string,
  ) => Action | undefined;
};

/** One table: its counts, and a line for each column that fills in as verdicts arrive. */
export function ComparisonScreen({ session, open, crumb, column: initial, place, onRerun, lineageAction }: Props) {
  const explorer = useExplorer();
  const { trail, back } = useLevel();
  const child = useChild();
  const { run, sliced, keyOrigin, compare } = useComparison(session, open);
  const { result, progress, comparison } = run;
  const tried = comparison?.spec.tried;
  // Pins, waivers and suggestions are about a whole table, as it is stored.
  const ofTable = !sliced && !tried;
  const order = useColumnOrder(run);
  const list = useList(order.listed, {
    id: nameOf,
    searchText: nameOf,
    initial,
    restOn: progress ? undefined : order.worst,
  });
  const entry = list.selected;
  const column = entry?.judged;
  const config = useConfig(session, result.name, (changed) => changed || (onRerun ?? compare)());

  // When the config changes, from this screen or from a slice under it, the whole table starts over.
  const suggesting = isValidElement(child.screen) && child.screen.type === SuggestScreen;
  useEffect(() =>
    session?.store.subscribe((now, before) => {
      if (!ofTable || suggesting || now.project === before.project) return;
      child.close();
      compare();
    }),
  );

  const watched = list.moved ? entry?.name : undefined;
  useEffect(() => comparison?.prioritise(watched), [comparison, watched]);

  const arrange = (change: Parameters<typeof order.arrange>[0]) => {
    order.arrange(change);
    if (change.sorted || change.divergingOnly) list.release();
    else list.hold();
  };

  const pin = (key: readonly string[]) => {
    session?.edit({ kind: 'pin', table: result.name, key });
    child.close();
    explorer.say(`Pinned ${key.join(', ')}. Press ${keyOf('save')} to save it.`);
    compare();
  };

  // Only the engine can hold every row against a new waiver's max_gap, so saving it compares again.
  const waive =
    session && ofTable && !progress
      ? (name?: string) =>
          explorer.ask(
            waiverQuestions(session.project, result, name, (waiver) => {
              session.edit({ kind: 'waive', table: result.name, waiver }, compare);
              explorer.showOverlay({ kind: 'save', quitting: false });
            }),
          )
      : undefined;

  const sliceScreen = (slices: readonly Slice[], label: string, subject: Subject) => {
    if (!session || !comparison || !result.key) return undefined;
    const wider = comparison.spec;
    const key = wider.key ?? { columns: result.key.columns, source: 'pinned' };
    const spec: TableSpec = { ...wider, key, slices: [...(wider.slices ?? []), ...slices] };
    const about = 'column' in subject ? subject.column : undefined;
    return <ComparisonScreen session={session} open={() => session.attempt(spec)} crumb={label} column={about} />;
  };

  const unmatched = findingsOf(result.key).length > 0;
  const noted = useMemo(() => result.causes.length + tableNotes(result).length > 0, [result]);
  const faulty = column && atFault(column) ? column.name : undefined;
  const trace = (from: Child) => session && lineageAction?.(from, session, result.name, faulty);
  const drill: Drill = { run, columns: list, sliceScreen, waive, trace };
  const waivable = faulty !== undefined || (result.key !== null && keysDiffer(result.key));
  const shared = () => order.all.filter(({ types }) => types.old !== null && types.new !== null);
  return (
    <Screen
      crumb={crumb ?? result.name}
      place={place}
      child={{ ...child, screen: child.screen && <DrillContext value={drill}>{child.screen}</DrillContext> }}
      actions={{
        open:
          entry &&
          (() => {
            list.hold();
            child.open(<ColumnScreen />);
          }),
        sort: entry && {
          label: order.sorted ? 'table order' : 'worst first',
          run: () => arrange({ sorted: !order.sorted }),
        },
        diverging: {
          label: order.divergingOnly ? 'all columns' : 'diverging',
          run: () => arrange({ divergingOnly: !order.divergingOnly }),
        },
        where: column && column.differing_rows > 0 && whereAction(child, run, { column: column.name }),
        lineage: trace(child),
        suggest:
          session &&
          ofTable &&
          !progress &&
          result.status !== 'PASS' &&
          (() => {
            const scope = { tables: [result.name], known: () => result };
            child.open(<SuggestScreen session={session} scope={scope} onAccepted={() => compare()} />);
          }),
        unmatched: (unmatched || noted) && {
          label: unmatched ? 'unmatched keys' : 'notes',
          run: () => child.open(<UnmatchedScreen />),
        },
        exact: session && !comparison?.spec.exact && hasEstimates(result) && (() => compare({ exact: true })),
        key:
          session &&
          comparison &&
          ofTable &&
          (!progress || entry !== undefined) &&
          (() => child.open(<KeyScreen comparison={comparison} columns={shared()} onPin={pin} />)),
        rerun: config && { label: progress || finished(result) ? 'rerun' : 'retry', run: config.rerun },
        ...list.actions,
        lookUp: lookUpAction(explorer, child, run),
        waive: waivable && waive && (() => waive(faulty)),
        edit: config?.edit,
        copy: !progress &&
          !tried && {
            label: 'copy report',
            run: () => explorer.work.start(() => copyReport(explorer, result, trail.place ?? session?.place)),
          },
        ...(sliced && back && !list.filter && { back: { label: 'widen', run: back } }),
      }}
    >
      <ComparisonView run={run} order={order} list={list} keyOrigin={keyOrigin} />
    </Screen>
  );
}
