import { messageOf, Problem } from '../../model/errors.ts';
import type { KeyPress } from '../keyboard.ts';
import { type Actions, BINDINGS, type Offer, offersOf } from '../keys.ts';
import { HelpScreen } from '../screens/help.ts';
import { LogScreen } from '../screens/log.ts';
import { SaveScreen } from '../screens/save.ts';
import type { Terminal } from '../terminal.ts';
import { type Span, type Tone, toned } from '../text/line.ts';
import type { ExplorerSession } from './explorer-session.ts';
import { Prompt, type PromptOptions } from './prompt.ts';
import { Redraws } from './redraws.ts';
import type { Place, Screen } from './screen.ts';

export type Ending = 'quit' | 'interrupted';

/** The stack of screens, and the way from a key press to what it does. */
export class Explorer {
  /** Absent when there is no connection, as on a saved report. */
  session: ExplorerSession | undefined;
  /** Stands on the status line until the next key. */
  notice: Span | undefined;
  prompt: Prompt | undefined;
  /** Settles once the explorer has been told to end and all its work has stopped. */
  readonly ended: Promise<Ending>;
  readonly #stack: Screen[] = [];
  readonly #work = new Set<Promise<unknown>>();
  readonly #terminal: Terminal;
  readonly #redraws: Redraws;
  #ending = false;
  #finish: (ending: Promise<Ending>) => void = () => {};
  #abandon: () => void = () => {};

  constructor(terminal: Terminal, draw: () => void) {
    this.#terminal = terminal;
    this.#redraws = new Redraws(draw, () => this.#work.size > 0);
    this.ended = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  get screens(): readonly Screen[] {
    return this.#stack;
  }

  get screen(): Screen {
    const screen = this.#stack.at(-1);
    if (!screen) throw new Error('The explorer has no screen.');
    return screen;
  }

  /** The two sides that the screen is about. */
  get place(): Place | undefined {
    return this.#stack.findLast((screen) => screen.place)?.place ?? this.session?.place;
  }

  push(screen: Screen): void {
    if (this.#ending) screen.close();
    else this.#stack.push(screen);
  }

  pop(): void {
    if (this.#stack.length > 1) this.#stack.pop()?.close();
  }

  /** Closes every screen and starts again from this one. */
  reset(screen: Screen): void {
    if (!this.#ending) for (const open of this.#stack.splice(0)) open.close();
    this.push(screen);
  }

  ask(options: PromptOptions): void {
    this.prompt = new Prompt(options);
  }

  say(text: string, tone: Tone = 'good'): void {
    this.notice = toned(tone, text);
    this.changed();
  }

  /** Asks for a redraw. Engine events come in bursts, so it may wait a moment. */
  changed(): void {
    this.#redraws.soon();
  }

  /** Redraws when the work ends, reports its failure on the status line, and waits for it before exiting. */
  track(work: Promise<unknown>): void {
    const settled = work
      .catch((error) => this.say(messageOf(error), 'bad'))
      .finally(() => {
        this.#work.delete(settled);
        this.#redraws.now();
      });
    this.#work.add(settled);
    this.changed();
  }

  copy(what: string, text: string): void {
    const announce = (clipboard: string) => this.say(`Copied ${what} to the ${clipboard} clipboard.`);
    this.track(this.#terminal.copy(text).then(announce));
  }

  /** What works now, in the order of the footer. */
  offers(): Offer[] {
    return this.#ending ? [] : offersOf(this.screen.actions(), this.#everywhere());
  }

  press(key: KeyPress): void {
    if (BINDINGS.interrupt.keys.includes(key.name)) {
      if (this.#ending) this.#abandon();
      this.end('interrupted');
    }
    if (this.#ending) return;
    this.notice = undefined;
    try {
      if (this.prompt) this.#answer(this.prompt, key);
      else this.#offerFor(key)?.run();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.say(error.message, 'bad');
    }
    this.#redraws.now();
  }

  end(ending: Ending): void {
    this.#stop(() => ending);
  }

  crash(error: unknown): void {
    this.#stop(() => Promise.reject(error));
  }

  #stop(outcome: () => Ending | Promise<Ending>): void {
    if (this.#ending) return;
    this.#ending = true;
    this.prompt = undefined;
    this.say('Cancelling queries. Press ctrl+c to leave without waiting.', 'warn');
    for (const screen of this.#stack) screen.close();
    const abandoned = new Promise<void>((resolve) => {
      this.#abandon = resolve;
    });
    const stopped = Promise.race([this.#drain(), abandoned]).finally(() => this.#redraws.stop());
    this.#finish(stopped.then(outcome));
  }

  async #drain(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work);
    await this.session?.project.close();
  }

  #offerFor({ name }: KeyPress): Offer | undefined {
    return this.offers().find(({ command }) => BINDINGS[command].keys.includes(name));
  }

  #answer(prompt: Prompt, key: KeyPress): void {
    if (key.name === 'esc') {
      this.prompt = undefined;
      prompt.options.onCancel?.();
    } else if (key.name === 'enter') {
      const answers = prompt.submit();
      if (!answers) return;
      this.prompt = undefined;
      prompt.options.onDone?.(answers);
    } else if (!prompt.edit(key) && ['up', 'down', 'pgup', 'pgdn'].includes(key.name)) {
      this.#offerFor(key)?.run();
    }
  }

  #askToSave(session: ExplorerSession): void {
    if (this.screen instanceof SaveScreen) this.pop();
    this.push(new SaveScreen(this, session, { quitting: true }));
  }

  #everywhere(): Actions {
    const { session } = this;
    const unsaved = session && session.edits.length > 0 ? session : undefined;
    const showing = (kind: abstract new (...args: never[]) => Screen) =>
      this.#stack.some((open) => open instanceof kind);
    return {
      save: unsaved
        ? !showing(SaveScreen) && (() => this.push(new SaveScreen(this, unsaved)))
        : session && { label: '', run: () => this.say('There is no unsaved pin or waiver.', 'dim') },
      log: session && !showing(LogScreen) && (() => this.push(new LogScreen(this, session.log))),
      back: this.#stack.length > 1 && (() => this.pop()),
      help: () => this.push(new HelpScreen(this, this.offers())),
      quit: () => (unsaved ? this.#askToSave(unsaved) : this.end('quit')),
      suspend: () => this.#terminal.suspend(),
    };
  }
}
