const BURST_MS = 120;
const CLOCK_MS = 500;

/** Decides when to draw, so that a stream of results never stands in the way of a key press. */
export class Redraws {
  readonly #draw: () => void;
  readonly #busy: () => boolean;
  #timer: NodeJS.Timeout | undefined;
  #due: 'now' | 'soon' | 'clock' | 'never' | undefined;

  /** While `busy`, it keeps drawing now and then, for the sake of the clocks on screen. */
  constructor(draw: () => void, busy: () => boolean) {
    this.#draw = draw;
    this.#busy = busy;
  }

  now(): void {
    if (this.#due === 'now' || this.#due === 'never') return;
    clearTimeout(this.#timer);
    this.#due = 'now';
    // Keys that arrive together are all handled before one frame is drawn.
    queueMicrotask(() => this.#flush());
  }

  soon(): void {
    if (this.#due === undefined || this.#due === 'clock') this.#after('soon', BURST_MS);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#due = 'never';
  }

  #after(due: 'soon' | 'clock', milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#due = due;
    this.#timer = setTimeout(() => this.#flush(), milliseconds);
  }

  #flush(): void {
    if (this.#due === 'never') return;
    this.#due = undefined;
    if (this.#busy()) this.#after('clock', CLOCK_MS);
    this.#draw();
  }
}
