import { parseSize, SIZE_HINT } from '../../config/size.ts';
import { DEFAULT_WATCH } from '../../engine/gate/watch.ts';
import { Problem } from '../../model/errors.ts';
import { formatBytes, plural } from '../../model/format.ts';
import { SIDES } from '../../model/sides.ts';
import { type Actions, keyOf } from '../keys.ts';
import { Board, type BoardEntry } from '../state/board.ts';
import type { Explorer } from '../state/explorer.ts';
import type { ExplorerSession } from '../state/explorer-session.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { Size } from '../terminal.ts';
import { boardFields, entryLines, tallyLine, watchLine, worstFirst } from '../views/board.ts';
import { progressBar } from '../views/charts.ts';
import { ComparisonScreen } from './comparison.ts';
import { lineageAction } from './lineage.ts';

const LONGEST_INTERVAL = 86_400;

function checkInterval(answer: string): void {
  if (!(Number(answer) > 0 && Number(answer) <= LONGEST_INTERVAL))
    throw new Problem('input', 'It must be a number of seconds, up to a day.');
}

function checkBudget(answer: string): void {
  if (!(parseSize(answer) > 0)) throw new Problem('input', `It must be ${SIZE_HINT}.`);
}

/** Tables under the gate, filling in live, worst first. */
export class BoardScreen extends Screen {
  readonly crumb: string;
  readonly #session: ExplorerSession;
  readonly #board: Board;
  readonly #list: List<BoardEntry>;
  #sorted: { readonly version: number; readonly entries: readonly BoardEntry[] } | undefined;

  constructor(explorer: Explorer, session: ExplorerSession, crumb: string, tables: readonly string[]) {
    super(explorer);
    this.crumb = crumb;
    this.#session = session;
    this.#board = new Board(explorer, session, tables);
    this.#list = new List(explorer, {
      items: () => this.#entries,
      id: ({ name }) => name,
      searchText: ({ name }) => name,
    });
  }

  get #entries(): readonly BoardEntry[] {
    const { version, entries } = this.#board;
    if (this.#sorted?.version !== version) this.#sorted = { version, entries: worstFirst(entries) };
    return this.#sorted.entries;
  }

  override close(): void {
    super.close();
    this.#board.close();
  }

  actions(): Actions {
    const { explorer } = this;
    const session = this.#session;
    const board = this.#board;
    const entry = this.#list.selected;
    const open = ({ run }: BoardEntry) => {
      this.#list.move(0);
      explorer.push(new ComparisonScreen(explorer, { session, run }));
    };
    return {
      open: entry && (() => open(entry)),
      watch: board.running
        ? board.watch && { label: 'stop watching', run: () => board.stop() }
        : board.failing.length > 0 && (() => this.#askWatch()),
      pinAll: !board.running && board.proven.length > 0 && (() => this.#pinProven()),
      lineage: entry && lineageAction(explorer, session, entry.name),
      rerun: !board.running && (() => board.start(board.entries)),
      ...this.#list.actions(),
    };
  }

  view(size: Size) {
    const board = this.#board;
    const { entries } = board;
    const done = entries.filter(({ run }) => !run.progress).length;
    const bar = done < entries.length ? [...progressBar(done / entries.length, size.width >> 2), ' '] : [];
    return this.#list.view(size, {
      above: [[...bar, ...tallyLine(entries.map(({ verdict }) => verdict?.status))], watchLine(board)],
      fields: boardFields(entries, size.width),
      below: entryLines(this.#list.selected, size.width),
    });
  }

  #pinProven(): void {
    const { proven } = this.#board;
    for (const { name, verdict } of proven)
      this.#session.edit({ kind: 'pin', table: name, key: verdict?.key?.columns ?? [] });
    this.#board.start(proven);
    this.explorer.say(`Pinned ${plural(proven.length, 'key')}. Press ${keyOf('save')} to review and save.`);
  }

  #askWatch(): void {
    const billed = SIDES.some((side) => this.#session.project.drivers[side].priceUsd);
    const budget = {
      label: 'Stop before scanning more than',
      suggestion: formatBytes(DEFAULT_WATCH.budgetBytes),
      check: checkBudget,
    };
    this.explorer.ask({
      questions: [
        { label: 'Seconds between rounds', suggestion: String(DEFAULT_WATCH.intervalSeconds), check: checkInterval },
        ...(billed ? [budget] : []),
      ],
      verb: 'watch',
      onDone: ([interval, size]) =>
        this.#board.start(this.#board.failing, {
          intervalSeconds: Number(interval),
          budgetBytes: size ? parseSize(size) : undefined,
        }),
    });
  }
}
