import { trendPoint } from '../../engine/gate/trend.ts';
import { type SavedRun, trendsIn } from '../../history/runs.ts';
import type { Report } from '../../model/result.ts';
import { ago, momentText } from '../../present/display/time.ts';
import type { Actions } from '../keys.ts';
import type { BoardEntry } from '../state/board.ts';
import type { Explorer } from '../state/explorer.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { Size } from '../terminal.ts';
import { dim } from '../text/line.ts';
import { boardFields, entryLines, tallyLine, worstFirst } from '../views/board.ts';
import { ComparisonScreen } from './comparison.ts';

/** A saved run or a JSON report. It asks nothing of either side. */
export class ReportScreen extends Screen {
  readonly crumb: string;
  readonly #report: Report;
  readonly #entries: readonly BoardEntry[];
  readonly #list: List<BoardEntry>;

  /** `runs` gives each table's trend up to this report. */
  constructor(explorer: Explorer, report: Report, runs: readonly SavedRun[]) {
    super(explorer, { title: report.environment, sides: report.sides });
    this.crumb = `run of ${momentText(report.started_at)}`;
    this.#report = report;
    const earlier = trendsIn(runs.filter(({ started_at }) => started_at < report.started_at));
    this.#entries = worstFirst(
      report.tables.map((result) => ({
        name: result.name,
        tier: result.tier,
        run: { result },
        verdict: result,
        trend: [...(earlier.get(result.name.toLowerCase()) ?? []), trendPoint(result, report.started_at)],
      })),
    );
    this.#list = new List(explorer, {
      items: () => this.#entries,
      id: ({ name }) => name,
      searchText: ({ name }) => name,
    });
  }

  actions(): Actions {
    const { explorer } = this;
    const entry = this.#list.selected;
    return {
      open: entry && (() => explorer.push(new ComparisonScreen(explorer, { run: entry.run }))),
      ...this.#list.actions(),
    };
  }

  view(size: Size) {
    return this.#list.view(size, {
      above: [
        tallyLine(this.#report.tables.map(({ status }) => status)),
        [dim(`Saved ${ago(this.#report.started_at)}. Nothing here is live.`)],
      ],
      fields: boardFields(this.#entries, size.width),
      empty: [[dim('  The report has no tables.')]],
      below: entryLines(this.#list.selected, size.width),
    });
  }
}
