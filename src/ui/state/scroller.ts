import type { Actions } from '../keys.ts';
import type { Size } from '../terminal.ts';
import { type Block, heightOf, windowOf } from '../text/block.ts';
import { dim, fit } from '../text/line.ts';
import { movement } from './list.ts';

/** A page that may be taller than the screen. */
export class Scroller {
  #top = 0;
  #page = 1;
  #last = 0;

  reset(): void {
    this.#top = 0;
  }

  actions(): Actions {
    return movement((by) => this.#move(by), this.#page);
  }

  /** For a page under a list, which keeps the other keys that move. */
  pagingActions(): Actions {
    if (this.#last === 0) return {};
    return { pageUp: () => this.#move(-this.#page), pageDown: { label: 'read on', run: () => this.#move(this.#page) } };
  }

  view({ width, height }: Size, blocks: readonly Block[]): Block[] {
    const total = heightOf(blocks);
    this.#page = total > height ? Math.max(1, height - 1) : height;
    this.#last = Math.max(0, total - this.#page);
    this.#top = Math.min(this.#top, this.#last);
    const shown = windowOf(blocks, this.#top, this.#page);
    if (this.#last === 0) return shown;
    const below = this.#last - this.#top;
    return [...shown, fit([dim(below > 0 ? `↓ ${below} more` : `↑ ${this.#top} above`)], width, 'right')];
  }

  #move(by: number): void {
    this.#top = Math.max(0, Math.min(this.#last, this.#top + by));
  }
}
