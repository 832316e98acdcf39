// Comparisons that try settings out without saving them.
import { withUsableDates } from '../../comparison/batch.ts';
import { compareForFacts } from '../../comparison/comparison.ts';
import type { SourceColumn } from '../../engine/driver.ts';
import { Problem } from '../../model/errors.ts';
import type { ComparisonEvent } from '../../model/events.ts';
import type { TableFacts } from '../../model/facts.ts';
import type { TableResult } from '../../model/result.ts';
import type { Side } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import type { SettingChange } from '../../model/suggestion.ts';
import { maskedError } from '../../present/mask/errors.ts';
import type { Project } from '../project.ts';

export type Trial = { readonly facts: TableFacts; readonly result: TableResult };
export type TrialEvent = ComparisonEvent & { readonly table: string };

export class Trials {
  readonly project: Project;
  readonly signal: AbortSignal;
  readonly #onEvent: (event: TrialEvent) => void;
  readonly #described = new Map<string, Promise<readonly SourceColumn[]>>();

  constructor(project: Project, signal: AbortSignal, onEvent: (event: TrialEvent) => void) {
    this.project = project;
    this.signal = signal;
    this.#onEvent = onEvent;
  }

  specWith(table: string, changes: readonly SettingChange[]): TableSpec {
    const edits = changes.map((change) => ({ kind: 'set', change, tables: [table], everywhere: false }) as const);
    return withUsableDates((edits.length > 0 ? this.project.withEdits(edits) : this.project).table(table)).spec;
  }

  /** `stored` is the side's own name for the table. */
  columns(side: Side, stored: string): Promise<readonly SourceColumn[]> {
    const id = `${side} ${stored}`;
    const known =
      this.#described.get(id) ??
      this.project.drivers[side].describe(stored, { signal: this.signal }).then(
        ({ columns }) => columns,
        (error) => Promise.reject(this.project.table(stored).spec.mask ? maskedError(error) : error),
      );
    this.#described.set(id, known);
    return known;
  }

  /** Rejects if it does not finish. */
  async compare(spec: TableSpec): Promise<Trial> {
    const listener = (event: ComparisonEvent) => this.#onEvent({ ...event, table: spec.name });
    const trial = await compareForFacts(this.project.drivers, spec, listener, this.signal);
    const { failure } = trial.facts;
    if (failure && failure.kind !== 'not_compared') throw new Problem('query', trial.result.error ?? '');
    return trial;
  }

  /** Under the key that `first` used, and reading no columns but those and the `wanted` ones. */
  async compareOnly(spec: TableSpec, first: TableResult, wanted: readonly string[]): Promise<TableFacts> {
    const columns = first.key?.columns ?? [];
    const others = first.columns
      .map(({ name }) => name)
      .filter((name) => !wanted.includes(name) && !columns.includes(name));
    const ignore = [...(spec.ignore ?? []), ...others];
    return (await this.compare({ ...spec, key: { columns, source: 'pinned' }, ignore, maxGaps: undefined })).facts;
  }
}
