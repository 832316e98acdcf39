import type { ColumnResult, TableResult } from '../model/result.ts';
import { both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import { unfinishedResult } from '../model/verdicts.ts';
import type { Listener, PlannedColumn } from './events.ts';
import type { Entry } from './plan/plan.ts';
import type { Runner } from './runner.ts';
import { notesOn } from './verdict/notes.ts';

/** A table's result while it is being found. Changes made in one tick reach the listener as one snapshot. */
export class ResultBuilder {
  readonly #spec: TableSpec;
  readonly #runner: Runner;
  readonly #listener: Listener;
  readonly #started = performance.now();
  readonly #planned = new Map<string, PlannedColumn>();
  readonly #judged = new Map<string, ColumnResult>();
  #table: TableResult;
  #step = { step: 'reading the schemas', fraction: 0 };
  #due = false;
  #closed = false;

  constructor(spec: TableSpec, runner: Runner, listener: Listener) {
    this.#spec = spec;
    this.#runner = runner;
    this.#listener = listener;
    this.#table = { ...unfinishedResult(spec.name), sample: spec.sample === 1 ? undefined : spec.sample };
    runner.onChange = () => this.#changed();
  }

  get result(): TableResult {
    return {
      ...this.#table,
      notes: [...this.#runner.leftRunning, ...this.#table.notes, ...notesOn(this.#table, this.#spec)],
      columns: [...this.#planned.keys()].flatMap((name) => this.#judged.get(name) ?? []),
      cost: this.#runner.cost,
      seconds: Math.round(performance.now() - this.#started) / 1000,
    };
  }

  update(change: Partial<TableResult>): void {
    this.#table = { ...this.#table, ...change };
    this.#changed();
  }

  step(step: string, fraction: number): void {
    this.#step = { step, fraction };
    this.#changed();
  }

  plan(entry: Entry, gaps?: Partial<PlannedColumn>): void {
    this.#planned.set(entry.name, {
      name: entry.name,
      types: both((side) => entry.sides[side]?.type ?? null),
      ...gaps,
    });
    this.#changed();
  }

  judge(column: ColumnResult): void {
    this.#judged.set(column.name, column);
    this.#changed();
  }

  amend(name: string, change: Partial<ColumnResult>): void {
    const column = this.#judged.get(name);
    if (column) this.judge({ ...column, ...change });
  }

  close(ending: Pick<TableResult, 'status' | 'error'>): TableResult {
    this.#send();
    this.#closed = true;
    this.update(ending);
    return this.result;
  }

  #changed(): void {
    if (this.#due || this.#closed) return;
    this.#due = true;
    queueMicrotask(() => this.#send());
  }

  #send(): void {
    if (!this.#due) return;
    this.#due = false;
    const progress = { ...this.#step, waiting: { ...this.#runner.waiting }, columns: [...this.#planned.values()] };
    this.#listener({ type: 'progress', result: this.result, progress });
  }
}
