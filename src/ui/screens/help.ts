import type { Verdict } from '../../model/result.ts';
import { VERDICTS } from '../../present/display/tones.ts';
import { type Actions, BINDINGS, type Command, KEY_GROUPS, type Offer } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import { Screen } from '../state/screen.ts';
import { Scroller } from '../state/scroller.ts';
import type { Size } from '../terminal.ts';
import { BLANK, fit, type Span, strong, toned, wrap } from '../text/line.ts';
import { verdictMark } from '../views/marks.ts';

const MARGIN = 18;

export class HelpScreen extends Screen {
  readonly crumb = 'help';
  readonly #here: readonly Command[];
  readonly #scroller = new Scroller();

  constructor(explorer: Explorer, offers: readonly Offer[]) {
    super(explorer);
    this.#here = offers.flatMap(({ command, label }) => (label ? command : []));
  }

  actions(): Actions {
    return { ...this.#scroller.actions(), help: { label: 'close', run: () => this.explorer.pop() } };
  }

  view(size: Size) {
    const entry = (term: Span, text: string) =>
      size.width < MARGIN * 2
        ? [[term], ...wrap(text, size.width)]
        : wrap(text, size.width, { lead: fit([term], MARGIN) });
    const section = (title: string, commands: readonly Command[]) => {
      const entries = commands.flatMap((command) =>
        entry(toned('accent', BINDINGS[command].keys.join(' ')), BINDINGS[command].help),
      );
      return entries.length > 0 ? [[strong(title)], ...entries, BLANK] : [];
    };
    const elsewhere = (group: object) =>
      (Object.keys(group) as Command[]).filter((command) => !this.#here.includes(command));
    return this.#scroller.view(size, [
      ...section('On this screen', this.#here),
      [strong('Verdicts')],
      ...Object.entries(VERDICTS).flatMap(([verdict, { meaning }]) => entry(verdictMark(verdict as Verdict), meaning)),
      ...entry(toned(undefined, '≈'), 'An estimate, or a figure from a sample'),
      BLANK,
      ...Object.entries(KEY_GROUPS).flatMap(([title, group]) => section(title, elsewhere(group))),
    ]);
  }
}
