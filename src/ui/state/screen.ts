import type { Both } from '../../model/sides.ts';
import type { Actions } from '../keys.ts';
import type { Size } from '../terminal.ts';
import type { Block } from '../text/block.ts';
import type { Explorer } from './explorer.ts';
import { Task } from './task.ts';

export type Place = { readonly title?: string; readonly sides: Both<string> };

/** One level of the explorer: its state, the keys that work on it now, and how it looks. */
export abstract class Screen {
  abstract readonly crumb: string;
  /** Set where this screen, and those opened from it, show something other than the open project. */
  readonly place: Place | undefined;
  protected readonly explorer: Explorer;
  readonly #life = new AbortController();

  constructor(explorer: Explorer, place?: Place) {
    this.place = place;
    this.explorer = explorer;
  }

  abstract actions(): Actions;
  abstract view(size: Size): readonly Block[];

  /** Aborts when the screen is left. */
  protected get signal(): AbortSignal {
    return this.#life.signal;
  }

  /** Starts work that is cancelled when the screen is left. */
  protected load<Value>(work: (signal: AbortSignal) => Promise<Value>): Task<Value> {
    return new Task(this.explorer, this.signal, work);
  }

  close(): void {
    this.#life.abort();
  }
}
