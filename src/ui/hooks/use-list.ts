import { type RefObject, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { type Actions, movement } from '../keys.ts';
import { useExplorer } from './use-explorer.ts';

type Options<Item> = {
  /** The cursor stays with its item, by this, while the list changes around it. */
  readonly id: (item: Item) => string;
  /** What the filter searches; without it the list has no filter. Keep it the same function. */
  readonly searchText?: (item: Item) => string;
  /** What the filter chooses from, where that is more than the list shows without one. */
  readonly searched?: readonly Item[];
  /** The id that the cursor starts on, as if it had been moved there. */
  readonly initial?: string;
  /** The id that the cursor rests on until it is moved, in place of the first item. */
  readonly restOn?: string;
};

/** `index` is where it goes if its item leaves the list. */
type Cursor = { readonly id: string; readonly index: number };

/** The part of a list that was last on screen. It outlives the drawing, so that a list is found as it was left. */
export type ListWindow = { readonly top: number; readonly rows: number; readonly index: number; readonly id?: string };

export type ListState<Item> = {
  /** Those that pass the filter. */
  readonly items: readonly Item[];
  readonly index: number;
  readonly selected: Item | undefined;
  /** The user has put the cursor where it is. */
  readonly moved: boolean;
  readonly filter: string;
  readonly id: (item: Item) => string;
  readonly window: RefObject<ListWindow>;
  readonly actions: Actions;
  /** For a screen that shows the selected item: keys that go on to its neighbours. */
  readonly steps: Actions;
  readonly moveTo: (item: Item | undefined) => void;
  /** Moves to the item that `next` gives for the one under the cursor, if it gives one. */
  readonly moveBy: (next: (item: Item) => Item | undefined) => void;
  /** Keeps the cursor on its item from now on. */
  readonly hold: () => void;
  /** Lets the cursor rest again, as if it had never been moved. */
  readonly release: () => void;
};

export function matches(filter: string, text: string): boolean {
  const lower = text.toLowerCase();
  return filter
    .toLowerCase()
    .split(' ')
    .every((word) => lower.includes(word));
}

/** A cursor and a filter over items. `List` draws it. */
export function useList<Item>(all: readonly Item[], options: Options<Item>): ListState<Item> {
  const { id, searchText, searched = all, initial, restOn } = options;
  const explorer = useExplorer();
  const [filter, setFilter] = useState('');
  const [cursor, setCursor] = useState<Cursor | undefined>(
    initial === undefined ? undefined : { id: initial, index: 0 },
  );
  const window = useRef<ListWindow>({ top: 0, rows: 1, index: 0 });
  const items = useMemo(
    () => (searchText && filter ? searched.filter((item) => matches(filter, searchText(item))) : all),
    [all, searched, filter, searchText],
  );

  const within = (index: number) => Math.max(0, Math.min(items.length - 1, index));
  const indexOf = (at: Cursor | undefined) => {
    const wanted = at?.id ?? (filter ? undefined : restOn);
    const found = wanted === undefined ? -1 : items.findIndex((item) => id(item) === wanted);
    return found === -1 ? within(at?.index ?? 0) : found;
  };
  const cursorAt = (index: number) => (items[index] === undefined ? undefined : { id: id(items[index]), index });
  const move = (by: number) => setCursor((at) => cursorAt(within(indexOf(at) + by)) ?? at);
  const index = indexOf(cursor);

  // The filter's prompt outlives the render that opened it.
  const shown = useRef<Cursor | undefined>(undefined);
  useLayoutEffect(() => {
    shown.current = cursorAt(index) ?? shown.current;
  });
  const hold = () => setCursor(shown.current);
  const applyFilter = (text: string) => {
    setFilter(text);
    setCursor(text ? undefined : shown.current);
  };
  const askFilter = () =>
    explorer.ask({
      questions: [{ label: 'Filter' }],
      verb: 'keep filter',
      initial: filter,
      onChange: applyFilter,
      onCancel: () => applyFilter(''),
    });
  const step = (by: number) => items[index + by] !== undefined && (() => move(by));

  return {
    items,
    index,
    selected: items[index],
    moved: cursor !== undefined,
    filter,
    id,
    window,
    actions: {
      ...movement(move, () => window.current.rows),
      filter: searchText && askFilter,
      back: filter ? { label: 'clear filter', run: () => applyFilter('') } : undefined,
    },
    steps: { previous: step(-1), next: step(1) },
    moveTo: (item) => item !== undefined && setCursor({ id: id(item), index }),
    moveBy: (next) =>
      setCursor((at) => {
        const from = items[indexOf(at)];
        const to = from && next(from);
        return to ? cursorAt(items.indexOf(to)) : at;
      }),
    hold,
    release: () => setCursor(undefined),
  };
}
