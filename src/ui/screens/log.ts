import type { QueryRecord } from '../../model/events.ts';
import { formatBytes, formatCount } from '../../model/format.ts';
import { formatSeconds } from '../../present/display/time.ts';
import type { Actions } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import { List } from '../state/list.ts';
import type { QueryLog } from '../state/query-log.ts';
import { Screen } from '../state/screen.ts';
import { Scroller } from '../state/scroller.ts';
import type { Size } from '../terminal.ts';
import { BLANK, dim, exactly, joined, type Line, type Tone, toned, widest, wrap } from '../text/line.ts';

const STATE_TONES: Record<QueryRecord['state'], Tone> = {
  running: 'accent',
  done: 'dim',
  failed: 'bad',
  cancelled: 'warn',
};

const shown = (figure: number | undefined, format: (figure: number) => string) =>
  figure === undefined ? '' : format(figure);

export class LogScreen extends Screen {
  readonly crumb = 'SQL';
  readonly #list: List<QueryRecord>;

  constructor(explorer: Explorer, log: QueryLog) {
    super(explorer);
    this.#list = new List(explorer, {
      items: () => log.newestFirst,
      id: (query) => String(query.number),
      searchText: (query) => `${query.table} ${query.side} ${query.purpose} ${query.state}`,
    });
    this.#list.move(0);
  }

  actions(): Actions {
    const query = this.#list.selected;
    return {
      open: query && (() => this.explorer.push(new StatementScreen(this.explorer, query))),
      copy: query && (() => this.explorer.copy('the statement', query.sql)),
      ...this.#list.actions(),
    };
  }

  view(size: Size) {
    const { items, selected } = this.#list;
    const widthOf = (text: (query: QueryRecord) => string) => Math.min(36, widest(items.map(text)));
    return this.#list.view(size, {
      fields: [
        { title: 'SIDE', width: 4, cell: ({ side }) => toned(side, side) },
        { title: 'TABLE', width: widthOf(({ table }) => table), drop: 1, cell: ({ table }) => table },
        { title: 'PURPOSE', width: 18, grow: true, cell: ({ purpose }) => purpose },
        { title: 'STATE', width: 9, cell: ({ state }) => toned(STATE_TONES[state], state) },
        { title: 'TIME', width: 8, align: 'right', cell: ({ seconds }) => shown(seconds, formatSeconds) },
        { title: 'ROWS', width: 7, align: 'right', drop: 2, cell: ({ rows }) => shown(rows, formatCount) },
        items.some(({ bytesScanned }) => bytesScanned) && {
          title: 'SCANNED',
          width: 7,
          align: 'right',
          drop: 3,
          cell: ({ bytesScanned }) => shown(bytesScanned, formatBytes),
        },
        items.some(({ id }) => id) && { title: 'ID', width: 36, drop: 4, cell: ({ id }) => id },
      ],
      empty: [[dim('No statement has been sent yet.')]],
      below: exactly(
        3,
        wrap(selected?.sql.slice(0, size.width * 4).replace(/\s+/g, ' ') ?? '', size.width, { tone: 'dim' }),
      ),
    });
  }
}

class StatementScreen extends Screen {
  readonly crumb: string;
  readonly #query: QueryRecord;
  readonly #scroller = new Scroller();
  #wrapped: { readonly width: number; readonly lines: readonly Line[] } | undefined;

  constructor(explorer: Explorer, query: QueryRecord) {
    super(explorer);
    this.crumb = query.purpose;
    this.#query = query;
  }

  actions(): Actions {
    return { copy: () => this.explorer.copy('the statement', this.#query.sql), ...this.#scroller.actions() };
  }

  view(size: Size) {
    const { side, table, id, sql } = this.#query;
    const { width } = size;
    if (this.#wrapped?.width !== width) {
      // A statement over a wide table is far longer than a paragraph may be.
      const pieces = sql.match(new RegExp(`.{1,${width}}(?:\\s|$)|.{1,${width}}`, 'gu')) ?? [];
      this.#wrapped = { width, lines: pieces.flatMap((piece) => wrap(piece.trimEnd(), width)) };
    }
    const about = joined([[toned(side, side)], [table], id !== undefined && [`id ${id}`]]);
    return this.#scroller.view(size, [about, BLANK, ...this.#wrapped.lines]);
  }
}
