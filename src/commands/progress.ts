import type { Progress } from '../model/events.ts';
import { formatCount, plural } from '../model/format.ts';
import { SIDES } from '../model/sides.ts';
import type { CompareEvent } from '../operations/compare.ts';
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

  update(event: CompareEvent): void {
    switch (event.type) {
      case 'query':
        if (event.query.leftRunning) say(event.query.leftRunning);
        return;
      case 'notice':
        say(event.message);
        return;
      case 'started':
        this.#steps.set(event.table, 'connecting');
        break;
      case 'progress':
        this.#steps.set(event.table, this.#stepText(event.progress));
        break;
      case 'finished':
        this.#steps.delete(event.table);
        this.#done++;
        return;
      case 'writing':
        this.#steps.clear();
        this.#steps.set(event.table, `writing differences, ${plural(event.lines, 'line')} so far`);
        break;
      case 'written':
        this.#steps.clear();
        say(`Wrote ${plural(event.lines, 'difference')} to ${event.path}.`);
        return;
    }
    this.#draw();
  }

  stop(): void {
    clearInterval(this.#timer);
    clearProgress();
  }

  #stepText({ step, fraction, waiting }: Progress): string {
    const waits = SIDES.flatMap((side) => (waiting[side] ? [`the ${side} side is ${waiting[side]}`] : []));
    for (const wait of waits.filter((each) => !process.stderr.isTTY && !this.#toldWaiting.has(each))) {
      this.#toldWaiting.add(wait);
      say(`Waiting: ${wait}.`);
    }
    return [`${Math.floor(fraction * 100)}% ${step}`, ...waits].join(', ');
  }

  #draw(): void {
    if (this.#steps.size === 0) return;
    const count = this.#total > 1 ? [`${formatCount(this.#done)}/${formatCount(this.#total)} tables`] : [];
    const elapsed = `${Math.floor((Date.now() - this.#startedAt) / 1000)} s`;
    showProgress([...count, elapsed, ...[...this.#steps].map(([table, step]) => `${table}: ${step}`)].join(' · '));
  }
}
