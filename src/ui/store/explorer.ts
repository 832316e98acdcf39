import { createStore } from 'zustand/vanilla';
import { messageOf, Problem } from '../../model/errors.ts';
import { type Command, isKeyOf, type Offer } from '../keys.ts';
import type { Ending, Start } from '../opening.ts';
import type { KeyPress } from '../terminal/keyboard.ts';
import type { Terminal } from '../terminal/terminal.ts';
import type { Tone } from '../theme.ts';
import { type Place, ProjectSession } from './project-session.ts';
import { currentQuestion, editedText, type Prompt, type Questions, submitted } from './prompt.ts';
import { Work } from './work.ts';

/** The way to a screen. `place` is set on screens that show something other than the open project. */
export type Trail = { readonly crumbs: readonly string[]; readonly place?: Place };

/** A screen that can be opened over any other. */
export type Overlay =
  | { readonly kind: 'help'; readonly commands: readonly Command[] }
  | { readonly kind: 'log' }
  | { readonly kind: 'save'; readonly quitting: boolean };

export type OpenOverlay = Overlay & { readonly trail: Trail };

type State = {
  /** Absent while it is being opened. */
  readonly start?: Start;
  /** Absent when there is no connection, as on a saved report. */
  readonly session?: ProjectSession;
  readonly overlays: readonly OpenOverlay[];
  /** Stands on the status line until the next key. */
  readonly notice?: { readonly text: string; readonly tone: Tone };
  readonly prompt?: Prompt;
  readonly ending: boolean;
};

const MOVES_WHILE_TYPING = ['up', 'down', 'pgup', 'pgdn'];

/** What all screens share: the status line, the work under way, and the way from a key to what it does. */
export class Explorer {
  readonly store = createStore<State>(() => ({ overlays: [], ending: false }));
  readonly work = new Work((error) => this.say(messageOf(error), 'bad'));
  readonly terminal: Terminal;
  /** Settles once the explorer has been told to end and all its work has stopped. */
  readonly ended: Promise<Ending>;
  #inFront: { readonly offers: readonly Offer[]; readonly trail: Trail } = { offers: [], trail: { crumbs: [] } };
  #finish: (ending: Promise<Ending>) => void = () => {};
  #abandon: () => void = () => {};

  constructor(terminal: Terminal) {
    this.terminal = terminal;
    this.ended = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  get session(): ProjectSession | undefined {
    return this.store.getState().session;
  }

  open(opening: Promise<Start>): void {
    const begin = (start: Start) => {
      if (start.kind === 'report' && start.warning) this.say(start.warning, 'warn');
      this.store.setState({ start, session: start.kind === 'project' ? new ProjectSession(start.project) : undefined });
    };
    this.work.start(() => opening.then(begin).catch((error) => this.crash(error)));
  }

  /** Called by the screen that is showing. */
  setInFront(offers: readonly Offer[], trail: Trail): void {
    this.#inFront = { offers, trail };
  }

  /** Opens it over the screen that is showing. One of the same kind that is open already gives way to it. */
  showOverlay(overlay: Overlay): void {
    const { overlays } = this.store.getState();
    const same = overlays.findIndex(({ kind }) => kind === overlay.kind);
    const trail = overlays[same]?.trail ?? this.#inFront.trail;
    this.store.setState({ overlays: [...(same === -1 ? overlays : overlays.slice(0, same)), { ...overlay, trail }] });
  }

  closeOverlay(overlay: Overlay): void {
    this.store.setState(({ overlays }) => ({ overlays: overlays.filter((each) => each !== overlay) }));
  }

  ask(questions: Questions): void {
    this.store.setState({ prompt: { ...questions, answers: [], text: questions.initial ?? '' } });
  }

  say(text: string, tone: Tone = 'good'): void {
    this.store.setState({ notice: { text, tone } });
  }

  clearNotice(): void {
    if (this.store.getState().notice) this.store.setState({ notice: undefined });
  }

  copy(what: string, text: string): void {
    this.work.start(async () => this.say(`Copied ${what} to the ${await this.terminal.copy(text)} clipboard.`));
  }

  press(key: KeyPress): void {
    const { ending, prompt } = this.store.getState();
    if (isKeyOf('interrupt', key.name)) {
      if (ending) this.#abandon();
      this.end('interrupted');
      return;
    }
    if (ending) return;
    this.clearNotice();
    try {
      if (prompt) this.#answer(prompt, key);
      else this.#act(key);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.say(error.message, 'bad');
    }
  }

  end(ending: Ending): void {
    this.#stop(() => ending);
  }

  crash(error: unknown): void {
    this.#stop(() => Promise.reject(error));
  }

  #stop(outcome: () => Ending | Promise<Ending>): void {
    if (this.store.getState().ending) return;
    this.store.setState({ ending: true, prompt: undefined });
    this.say('Cancelling queries. Press ctrl+c to leave without waiting.', 'warn');
    const abandoned = new Promise<void>((resolve) => {
      this.#abandon = resolve;
    });
    const stopped = this.work.stop().then(() => this.session?.close());
    this.#finish(Promise.race([stopped, abandoned]).then(outcome));
  }

  #act({ name }: KeyPress): void {
    this.#inFront.offers.find(({ command }) => isKeyOf(command, name))?.run();
  }

  #answer(prompt: Prompt, key: KeyPress): void {
    const text = editedText(prompt, key);
    if (text !== undefined) {
      this.store.setState({ prompt: { ...prompt, text, refusal: undefined } });
      prompt.onChange?.(text);
    } else if (key.name === 'esc') {
      this.store.setState({ prompt: undefined });
      prompt.onCancel?.();
    } else if (key.name === 'enter') {
      const next = submitted(prompt);
      const done = !currentQuestion(next);
      this.store.setState({ prompt: done ? undefined : next });
      if (done) prompt.onDone?.(next.answers);
    } else if (MOVES_WHILE_TYPING.includes(key.name)) this.#act(key);
  }
}
