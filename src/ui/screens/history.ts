import { openReport } from '../../history/open.ts';
import type { SavedRun } from '../../history/runs.ts';
import { formatCount, plural } from '../../model/format.ts';
import { ago, momentText } from '../../present/display/time.ts';
import type { Actions } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import type { ExplorerSession } from '../state/explorer-session.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { Size } from '../terminal.ts';
import { dim, toned } from '../text/line.ts';
import { tallyLine } from '../views/board.ts';
import { ReportScreen } from './report.ts';

/** The saved runs of this environment, newest first. */
export class HistoryScreen extends Screen {
  readonly crumb = 'saved runs';
  readonly #session: ExplorerSession;
  readonly #list: List<SavedRun>;

  constructor(explorer: Explorer, session: ExplorerSession) {
    super(explorer);
    this.#session = session;
    this.#list = new List(explorer, { items: () => session.history.runs, id: ({ id }) => id });
    this.load(() => session.readHistory());
  }

  actions(): Actions {
    const run = this.#list.selected;
    return {
      open: run && (() => this.explorer.track(this.#open(run))),
      copy: run && { label: 'copy path', run: () => this.explorer.copy('the path', run.path) },
      ...this.#list.actions(),
    };
  }

  view(size: Size) {
    const { unreadable } = this.#session.history;
    const tally = ({ tables, outcomes }: SavedRun) => tallyLine(tables.map((name) => outcomes.get(name)?.status));
    return this.#list.view(size, {
      fields: [
        { title: 'STARTED', width: 20, cell: ({ started_at }) => momentText(started_at) },
        { title: 'AGE', width: 14, drop: 3, cell: ({ started_at }) => dim(ago(started_at)) },
        { title: 'TABLES', width: 6, align: 'right', drop: 2, cell: ({ tables }) => formatCount(tables.length) },
        { title: 'VERDICTS', width: 30, grow: true, drop: 1, cell: tally },
      ],
      empty: [[dim('  No run has been saved. The board and driftscope run save theirs.')]],
      below:
        unreadable.length > 0
          ? [[toned('warn', `${plural(unreadable.length, 'run')} could not be read: ${unreadable[0]}`)]]
          : [],
    });
  }

  async #open(run: SavedRun): Promise<void> {
    const report = await openReport(run.path);
    if (this.explorer.screen !== this) return;
    const tables = report.tables.map((result) => this.#session.fitToShow(result));
    this.explorer.push(new ReportScreen(this.explorer, { ...report, tables }, this.#session.history.runs));
  }
}
