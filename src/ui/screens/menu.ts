import type { Actions } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { Size } from '../terminal.ts';
import { BLANK, dim, widest, wrap } from '../text/line.ts';

export type Choice = { readonly name: string; readonly detail?: string; readonly choose: () => void };

type Menu = { readonly crumb: string; readonly text: string; readonly choices: readonly Choice[] };

export class MenuScreen extends Screen {
  readonly crumb: string;
  readonly #menu: Menu;
  readonly #list: List<Choice>;

  constructor(explorer: Explorer, menu: Menu) {
    super(explorer);
    this.crumb = menu.crumb;
    this.#menu = menu;
    this.#list = new List(explorer, { items: () => menu.choices, id: ({ name }) => name });
  }

  actions(): Actions {
    const choice = this.#list.selected;
    const choose = () => {
      this.explorer.pop();
      choice?.choose();
    };
    return { open: { label: 'choose', run: choose }, ...this.#list.actions() };
  }

  view(size: Size) {
    return this.#list.view(size, {
      above: [...wrap(this.#menu.text, size.width), BLANK],
      fields: [
        { title: '', width: widest(this.#menu.choices.map(({ name }) => name)), cell: ({ name }) => name },
        { title: '', width: 20, grow: true, drop: 1, cell: ({ detail = '' }) => dim(detail) },
      ],
    });
  }
}
