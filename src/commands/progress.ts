import type { BatchEvent } from '../comparison/batch.ts';
import { formatCount } from '../model/format.ts';
import { SIDES } from '../model/sides.ts';
import { clearProgress, say, showProgress } from './terminal.ts';

const TICK_MS = 250;

/** The line at the foot of a terminal while tables are compared. A log gets only the reasons for waiting. */
export class ProgressLine {
  readonly #steps = new Map<string, string>();
  readonly #toldWaiting = new Set<string>();
  readonly #timer = setInterval(() => this.#draw(), TICK_MS).unref();
  #startedAt = Date.now();
  #total = 0;
  #done = 0;

  expect(tables: number): void {
    this.#total = tables;
    this.#done = 0;
    this.#startedAt = Date.now();
  }

  update(event: BatchEvent): void {
    if (event.type === 'query') {
      if (event.query.leftRunning) say(event.query.leftRunning);
      return;
    }
    if (event.type === 'started') this.#steps.set(event.table, 'connecting');
    else {
      const { step, fraction, waiting } = event.progress;
      const waits = SIDES.flatMap((side) => (waiting[side] ? [`the ${side} side is ${waiting[side]}`] : []));
      for (const wait of waits.filter((each) => !process.stderr.isTTY && !this.#toldWaiting.has(each))) {
        this.#toldWaiting.add(wait);
        say(`Waiting: ${wait}.`);
      }
      this.#steps.set(event.table, [`${Math.floor(fraction * 100)}% ${step}`, ...waits].join(', '));
    }
    this.#draw();
  }

  finished(table: string): void {
    this.#steps.delete(table);
    this.#done++;
  }

  stop(): void {
    clearInterval(this.#timer);
    clearProgress();
  }

  #draw(): void {
    if (this.#steps.size === 0) return;
    const count = this.#total > 1 ? [`${formatCount(this.#done)}/${formatCount(this.#total)} tables`] : [];
    const elapsed = `${Math.floor((Date.now() - this.#startedAt) / 1000)} s`;
    showProgress([...count, elapsed, ...[...this.#steps].map(([table, step]) => `${table}: ${step}`)].join(' · '));
  }
}
