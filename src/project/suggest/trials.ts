// Comparisons that try settings out without saving them.
import { withUsableDates } from '../../comparison/batch.ts';
import { compareForFacts } from '../../comparison/comparison.ts';
import type { SourceColumn } from '../../engine/driver.ts';
import { describeSide } from '../../engine/side-query.ts';
import { Problem } from '../../model/errors.ts';
import type { ComparisonEvent } from '../../model/events.ts';
import type { TableFacts } from '../../model/facts.ts';
import { sameName } from '../../model/names.ts';
import type { TableResult } from '../../model/result.ts';
import { onBoth, type Side } from '../../model/sides.ts';
import { nameOn, type TableSpec } from '../../model/spec.ts';
import type { Proposal, SettingChange } from '../../model/suggestion.ts';
import { maskedError } from '../../present/mask/errors.ts';
import { editOf } from '../edits.ts';
import type { Project } from '../project.ts';

export type Trial = { readonly facts: TableFacts; readonly result: TableResult };
/** A table as it was compared under some changes, for further ones to be tried on top. */
export type Baseline = {
  readonly table: string;
  readonly changes: readonly SettingChange[];
  readonly facts: TableFacts;
};
export type Found = Omit<Proposal, 'table'>;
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
    const edits = changes.map((change) => editOf({ table, change }));
    return withUsableDates((edits.length > 0 ? this.project.withEdits(edits) : this.project).table(table)).spec;
  }

  columns(side: Side, spec: TableSpec): Promise<readonly SourceColumn[]> {
    const id = JSON.stringify([side, nameOn(spec, side), spec.query?.[side]]);
    const known =
      this.#described.get(id) ??
      describeSide(this.project.drivers[side], spec, side, { signal: this.signal }).then(
        ({ columns }) => columns,
        (error) => Promise.reject(this.project.table(spec.name).spec.mask ? maskedError(error) : error),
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

  /** Under this key, and reading no stored columns but its own and the `wanted` ones. */
  async compareOnly(spec: TableSpec, key: readonly string[], wanted: readonly string[]): Promise<TableFacts> {
    const stored = await onBoth((side) => this.columns(side, spec));
    const kept = [...key, ...wanted];
    const others = [...stored.old, ...stored.new].flatMap(({ name }) =>
      kept.some((each) => sameName(each, name)) ? [] : name,
    );
    const ignore = [...(spec.ignore ?? []), ...others];
    return (await this.compare({ ...spec, key: { columns: key, source: 'pinned' }, ignore, maxGaps: undefined })).facts;
  }
}
