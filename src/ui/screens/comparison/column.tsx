import { agrees, atFault } from '../../../model/verdicts.ts';
import { pairText } from '../../../present/display/clip.ts';
import { findingsOf } from '../../../present/display/key-findings.ts';
import { type StatisticRow, statisticRows } from '../../../present/display/statistics-rows.ts';
import { Page } from '../../components/layout/page.tsx';
import { NoVerdict } from '../../components/results/column-parts.tsx';
import { ColumnReport } from '../../components/results/column-report.tsx';
import { Screen } from '../../components/screen.tsx';
import { useDrill } from '../../hooks/use-drill.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useChild } from '../../hooks/use-navigation.ts';
import { useScroll } from '../../hooks/use-scroll.ts';
import { rowsAction } from './rows.tsx';
import { UnmatchedScreen } from './unmatched.tsx';
import { whereAction } from './where.tsx';
import { lookUpAction } from './whole-row.tsx';

function tabbed({ label, values, gap }: StatisticRow): string {
  const shown = pairText(values);
  return [label, shown.old, shown.new, gap].join('\t');
}

/** The column under the comparison's cursor, which moves with it. */
export function ColumnScreen() {
  const explorer = useExplorer();
  const child = useChild();
  const { run, columns, waive, trace } = useDrill();
  const { key, waivers } = run.result;
  const { name = '', judged: column } = columns.selected ?? {};
  const scroll = useScroll(name);
  const subject = column && column.differing_rows > 0 ? { column: name } : undefined;
  const figures = column ? statisticRows(column) : [];
  // With no shared row to blame, what moves its totals is in the rows that only one side has.
  const followsKeys = column && !agrees(column.verdict) && column.sum_gap !== undefined && findingsOf(key).length > 0;
  return (
    <Screen
      crumb={name}
      child={child}
      actions={{
        open: subject
          ? rowsAction(child, run, subject)
          : followsKeys && { label: 'unmatched keys', run: () => child.open(<UnmatchedScreen />) },
        where: subject && whereAction(child, run, subject),
        lineage: trace(child),
        ...columns.steps,
        lookUp: lookUpAction(explorer, child, run),
        waive: column && atFault(column) && waive && (() => waive(name)),
        copy:
          figures.length > 0 &&
          (() => explorer.copy('the statistics', ['statistic\told\tnew\tgap', ...figures.map(tabbed)].join('\n'))),
        ...scroll.actions,
      }}
    >
      <Page title={name} scroll={scroll}>
        {column ? (
          <ColumnReport column={column} keyColumns={key?.columns} waivers={waivers} />
        ) : (
          <NoVerdict run={run} />
        )}
      </Page>
    </Screen>
  );
}
