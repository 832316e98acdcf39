import { agrees, atFault } from '../../model/verdicts.ts';
import { pairText } from '../../present/display/clip.ts';
import { findingsOf } from '../../present/display/key-findings.ts';
import { type StatisticRow, statisticRows } from '../../present/display/statistics-rows.ts';
import type { Actions } from '../keys.ts';
import type { ColumnEntry } from '../state/column-order.ts';
import type { Drill } from '../state/drill.ts';
import type { Explorer } from '../state/explorer.ts';
import type { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import { Scroller } from '../state/scroller.ts';
import type { Size } from '../terminal.ts';
import { dim } from '../text/line.ts';
import { columnReport } from '../views/column-report.ts';
import { activity } from '../views/table-summary.ts';
import { rowsAction } from './rows.ts';
import { UnmatchedScreen } from './unmatched.ts';
import { whereAction } from './where.ts';
import { lookUpAction } from './whole-row.ts';

function tabbed({ label, values, gap }: StatisticRow): string {
  const shown = pairText(values);
  return [label, shown.old, shown.new, gap].join('\t');
}

/** The column under the comparison's cursor, which moves with it. */
export class ColumnScreen extends Screen {
  readonly #drill: Drill;
  readonly #columns: List<ColumnEntry>;
  readonly #scroller = new Scroller();

  constructor(explorer: Explorer, drill: Drill, columns: List<ColumnEntry>) {
    super(explorer);
    this.#drill = drill;
    this.#columns = columns;
    columns.move(0);
  }

  get crumb(): string {
    return this.#columns.selected?.name ?? '';
  }

  actions(): Actions {
    const { explorer } = this;
    const drill = this.#drill;
    const column = this.#columns.selected?.judged;
    const subject = column && column.differing_rows > 0 ? { column: column.name } : undefined;
    const figures = column ? statisticRows(column) : [];
    // With no shared row to blame, what moves its totals is in the rows that only one side has.
    const unmatched = column &&
      !agrees(column.verdict) &&
      column.sum_gap !== undefined &&
      findingsOf(drill.run.result.key).length > 0 && {
        label: 'unmatched keys',
        run: () => explorer.push(new UnmatchedScreen(explorer, drill)),
      };
    return {
      open: subject ? rowsAction(explorer, drill, subject) : unmatched,
      where: subject && whereAction(explorer, drill, subject),
      ...this.#columns.steps(() => this.#scroller.reset()),
      lookUp: lookUpAction(explorer, drill.run),
      waive: column && atFault(column) && !drill.run.progress && drill.waive && (() => drill.waive?.(column.name)),
      copy:
        figures.length > 0 &&
        (() => explorer.copy('the statistics', ['statistic\told\tnew\tgap', ...figures.map(tabbed)].join('\n'))),
      ...this.#scroller.actions(),
    };
  }

  view(size: Size) {
    const { run } = this.#drill;
    const column = this.#columns.selected?.judged;
    if (column) return this.#scroller.view(size, columnReport(column, run.result, size));
    return [
      run.progress
        ? [dim('No verdict yet: '), ...activity(run)]
        : [dim('The comparison ended before it reached this column.')],
    ];
  }
}
