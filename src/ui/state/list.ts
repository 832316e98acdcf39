import { formatCount } from '../../model/format.ts';
import type { Actions } from '../keys.ts';
import type { Size } from '../terminal.ts';
import type { Block } from '../text/block.ts';
import { type Field, layOutFields } from '../text/fields.ts';
import { BLANK, dim, type Line, spread } from '../text/line.ts';
import type { Explorer } from './explorer.ts';

type Options<Item> = {
  readonly items: () => readonly Item[];
  /** The cursor stays with its item, by this, while the list changes around it. */
  readonly id: (item: Item) => string;
  /** What the filter searches; without it the list has no filter. */
  readonly searchText?: (item: Item) => string;
  readonly onMove?: (item: Item) => void;
};

export type ListLayout<Item> = {
  readonly above?: readonly Line[];
  readonly fields: readonly (Field<Item> | false)[];
  /** Shown in place of an empty list. */
  readonly empty?: readonly Line[];
  /** Lines about the selected item, left out where room is short. */
  readonly below?: readonly Line[];
};

const FEWEST_ROWS = 3;
const ROOMY_ROWS = 6;

export function matches(filter: string, text: string): boolean {
  const lower = text.toLowerCase();
  return filter
    .toLowerCase()
    .split(' ')
    .every((word) => lower.includes(word));
}

/** A cursor and a filter over items, of which only those on screen are ever drawn. */
export class List<Item> {
  filter = '';
  #selectedId: string | undefined;
  /** Where the cursor's item was last seen. */
  #index: number | undefined = 0;
  #filtered: { readonly all: readonly Item[]; readonly filter: string; readonly items: readonly Item[] } | undefined;
  #top = 0;
  #page = 1;
  readonly #explorer: Explorer;
  readonly #options: Options<Item>;

  constructor(explorer: Explorer, options: Options<Item>) {
    this.#explorer = explorer;
    this.#options = options;
  }

  get items(): readonly Item[] {
    const { searchText } = this.#options;
    const { filter } = this;
    const all = this.#options.items();
    if (!searchText || filter === '') return all;
    if (this.#filtered?.all !== all || this.#filtered.filter !== filter) {
      const items = all.filter((item) => matches(filter, searchText(item)));
      this.#filtered = { all, filter, items };
    }
    return this.#filtered.items;
  }

  get selected(): Item | undefined {
    const { items } = this;
    return items[this.#locate(items)];
  }

  /** With no id, the cursor rests on whatever is first until it is moved. */
  select(id?: string): void {
    this.#selectedId = id;
    this.#index = id === undefined ? 0 : undefined;
    this.#top = 0;
  }

  move(by: number): void {
    const { items } = this;
    this.#index = Math.max(0, Math.min(items.length - 1, this.#locate(items) + by));
    const item = items[this.#index];
    if (item === undefined) return;
    this.#selectedId = this.#options.id(item);
    this.#options.onMove?.(item);
  }

  actions(): Actions {
    return {
      ...movement((by) => this.move(by), this.#page),
      filter: this.#options.searchText && (() => this.#askFilter()),
      back: this.filter ? { label: 'clear filter', run: () => this.#setFilter('') } : undefined,
    };
  }

  /** For a screen that shows the selected item: keys that go on to its neighbours. */
  steps(onStep: () => void): Actions {
    const { items } = this;
    const step = (by: number) =>
      items[this.#locate(items) + by] !== undefined &&
      (() => {
        this.move(by);
        onStep();
      });
    return { previous: step(-1), next: step(1) };
  }

  view({ width, height }: Size, { above = [], fields, empty, below = [] }: ListLayout<Item>): Block[] {
    const { items } = this;
    const index = this.#locate(items);
    const { heading, row } = layOutFields(fields, width - 2);
    const headed = fields.some((field) => field !== false && field.title) && height > FEWEST_ROWS;
    const top = [...above.slice(0, Math.max(0, height - FEWEST_ROWS - 1)), ...(headed ? [['  ', ...heading]] : [])];
    const roomy = height - top.length - below.length > ROOMY_ROWS;
    const counted = height - top.length > FEWEST_ROWS;
    this.#page = Math.max(1, height - top.length - (roomy ? below.length : 0) - (counted ? 1 : 0));
    this.#top = Math.max(0, Math.min(this.#top, index, items.length - this.#page), index - this.#page + 1);

    const nothing = this.filter ? [[dim(`  Nothing matches "${this.filter}".`)]] : (empty ?? []);
    const rows = Array.from({ length: this.#page }, (_, offset): Block => {
      const item = items[this.#top + offset];
      if (item === undefined) return (items.length === 0 && nothing[offset]) || BLANK;
      return this.#top + offset === index ? { selected: ['› ', ...row(item)] } : ['  ', ...row(item)];
    });
    const position = items.length > this.#page ? `${formatCount(index + 1)} of ${formatCount(items.length)}` : '';
    const count = spread([dim(this.filter ? `  filter: ${this.filter}` : '')], [dim(position)], width);
    return [...top, ...rows, ...(counted ? [count] : []), ...(roomy ? below : [])];
  }

  /** Finds the cursor's item, and scrolls by as much as it has moved, so that it keeps its line. */
  #locate(items: readonly Item[]): number {
    if (this.#selectedId === undefined) return 0;
    const found = items.findIndex((item) => this.#options.id(item) === this.#selectedId);
    if (found === -1) return Math.max(0, Math.min(this.#index ?? 0, items.length - 1));
    this.#top += found - (this.#index ?? found);
    this.#index = found;
    return found;
  }

  #askFilter(): void {
    this.#explorer.ask({
      questions: [{ label: 'Filter' }],
      verb: 'keep filter',
      initial: this.filter,
      onChange: (text) => this.#setFilter(text),
      onCancel: () => this.#setFilter(''),
    });
  }

  #setFilter(text: string): void {
    this.move(0);
    this.filter = text;
    if (text) this.select();
  }
}

export function movement(move: (by: number) => void, page: number): Actions {
  return {
    up: () => move(-1),
    down: () => move(1),
    pageUp: () => move(-page),
    pageDown: () => move(page),
    top: () => move(-Infinity),
    bottom: () => move(Infinity),
  };
}
