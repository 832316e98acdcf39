import type { Actions } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import { Screen } from '../state/screen.ts';
import { dim } from '../text/line.ts';

export type Opening = { readonly doing: string; readonly open: (explorer: Explorer) => Promise<Screen> };

/** Takes keys while the project is opened, and gives way to the screen that `open` makes. */
export class OpeningScreen extends Screen {
  readonly crumb = 'opening';
  readonly #doing: string;

  constructor(explorer: Explorer, { doing, open }: Opening) {
    super(explorer);
    this.#doing = doing;
    this.load(() =>
      open(explorer).then(
        (screen) => explorer.reset(screen),
        (error) => explorer.crash(error),
      ),
    );
  }

  actions(): Actions {
    return {};
  }

  view() {
    return [[dim(`${this.#doing}...`)]];
  }
}
