import { isDeepStrictEqual } from 'node:util';
import { createStore, type StoreApi } from 'zustand/vanilla';
import { createComparison } from '../../comparison/comparison.ts';
import { judge, withWaivers } from '../../comparison/gate.ts';
import type { ComparisonEvent } from '../../model/events.ts';
import type { TableResult } from '../../model/result.ts';
import { type Both, both } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import { finished } from '../../model/verdicts.ts';
import type { SettingEdit } from '../../project/edits.ts';
import type { ConfigEdit, Project, ProjectTable } from '../../project/project.ts';
import { LastResults } from './last-results.ts';
import { Preferences } from './preferences.ts';
import { queryLogStore, withQuery } from './query-log.ts';
import { queuedRun, type RunStore, type TableRun } from './table-run.ts';
import { flushUpdates } from './updates.ts';
import type { Job } from './work.ts';

/** The two sides that a screen is about. */
export type Place = { readonly title?: string; readonly sides: Both<string> };

/** A comparison for a screen to show. Without a `job`, it has run already or someone else runs it. */
export type Attempt = { readonly run: RunStore; readonly job?: Job };

type State = {
  /** With the suggestions that were accepted here, saved or not. */
  readonly project: Project;
  readonly results: LastResults;
  readonly edits: readonly ConfigEdit[];
  /** Counts the switches of environment. */
  readonly visit: number;
};

/** A later edit of the same subject replaces an earlier one. */
function subjectOf(edit: ConfigEdit): string {
  if (edit.kind === 'set') return JSON.stringify(edit);
  return JSON.stringify([edit.kind, edit.table, edit.kind === 'waive' && edit.waiver.column]);
}

/** The open project, with what has been compared and changed since the explorer started. */
export class ProjectSession {
  readonly store: StoreApi<State>;
  readonly log = queryLogStore();
  readonly preferences: Preferences;
  /** Told when a table's own screen has compared all of it. */
  readonly onCompared = new Set<(run: TableRun, found: TableResult) => void>();
  /** Outlive saving, so that a pin still wins over `--key`. */
  readonly #pins = new Map<string, readonly string[]>();
  /** Finished comparisons, by their spec. */
  readonly #finished = new Map<string, RunStore>();
  readonly #afterSaving = new WeakMap<ConfigEdit, () => void>();
  /** As they were before the config was read again. Screens further up may still ask their connections. */
  readonly #earlierProjects: Project[] = [];

  /** As the config has it. */
  #opened: Project;
  /** They outlive saving, since `--until common` has no place in the config. */
  #accepted: readonly SettingEdit[] = [];

  constructor(project: Project) {
    this.#opened = project;
    this.preferences = new Preferences(project.configPath);
    this.store = createStore<State>(() => ({ ...this.#enter(project), edits: [], visit: 0 }));
  }

  get project(): Project {
    return this.store.getState().project;
  }

  get results(): LastResults {
    return this.store.getState().results;
  }

  get edits(): readonly ConfigEdit[] {
    return this.store.getState().edits;
  }

  get place(): Place {
    const { drivers, environment, environments } = this.project;
    return { title: environments.length > 1 ? environment : undefined, sides: both((side) => drivers[side].label) };
  }

  /** For those who look tables up by themselves, so that they use the keys pinned here. */
  get withPins(): Project {
    return { ...this.project, table: (name) => this.table(name) };
  }

  /** The table as configured, with the key that was pinned here. */
  table(name: string): ProjectTable {
    const table = this.project.table(name);
    const columns = this.#pins.get(table.spec.name);
    return columns ? { ...table, spec: { ...table.spec, key: { columns, source: 'pinned' } } } : table;
  }

  /** A table that differs and has waivers gets the status that the gate would give it. */
  judged(found: TableResult): TableResult {
    const table = this.table(found.name);
    return found.status === 'FAIL' && table.waivers.length > 0
      ? judge(table, found)
      : withWaivers(found, table.waivers);
  }

  /** The comparison as it was remembered, or else a new one. */
  attempt(spec: TableSpec): Attempt {
    const run = this.#finished.get(JSON.stringify(spec));
    return run ? { run } : this.newAttempt(spec);
  }

  newAttempt(spec: TableSpec): Attempt {
    const { project } = this;
    const run = queuedRun(spec.name);
    const comparison = createComparison(project.drivers, spec, (event) => this.observe(event, run));
    run.setState({ comparison, startedAt: performance.now() });
    const job: Job = async (signal) => {
      const found = await comparison.run(signal);
      // A result under a config that has since changed says nothing about the table now.
      if (!signal.aborted && project === this.project) this.#finish(run, spec, found);
    };
    return { run, job };
  }

  observe(event: ComparisonEvent, run?: RunStore): void {
    if (event.type === 'query') {
      this.log.setState((log) => withQuery(log, event.query, this.project.drivers[event.query.side]));
    } else if (run?.getState().progress) {
      run.setState({ result: event.result, progress: event.progress, planned: event.progress.columns });
    }
  }

  /** Takes a fresh result for a whole table, and forgets the comparisons and slices that it outdates. */
  learn(result: TableResult): void {
    this.#forget(result.name);
    this.results.learn(result);
  }

  edit(edit: ConfigEdit, afterSaving?: () => void): void {
    if (afterSaving) this.#afterSaving.set(edit, afterSaving);
    if (edit.kind === 'pin') this.#pins.set(edit.table, edit.key);
    this.#setEdits([...this.edits.filter((earlier) => subjectOf(earlier) !== subjectOf(edit)), edit]);
  }

  /** Takes up suggestions at once. Screens start over as they do when the config is read again. */
  accept(edits: readonly SettingEdit[]): void {
    this.#setEdits([...this.edits, ...edits]);
    this.#adopt([...this.#accepted, ...edits]);
  }

  hasAccepted(edit: SettingEdit): boolean {
    return this.#accepted.some((each) => isDeepStrictEqual(each, edit));
  }

  isUnsaved(table: string): boolean {
    return this.edits.some((edit) =>
      edit.kind === 'pin'
        ? edit.table === table
        : edit.kind === 'set' && edit.change.kind === 'key' && edit.tables.includes(table),
    );
  }

  discard(): void {
    const { edits } = this;
    for (const edit of edits) if (edit.kind === 'pin') this.#pins.delete(edit.table);
    this.#setEdits([]);
    if (edits.some(({ kind }) => kind === 'set')) this.#adopt(this.#accepted.filter((edit) => !edits.includes(edit)));
  }

  async save(): Promise<void> {
    const { edits } = this;
    await this.project.save(edits);
    this.#setEdits(this.edits.filter((edit) => !edits.includes(edit)));
    for (const edit of edits) if (edit.kind === 'waive') this.#forget(edit.table);
    for (const edit of edits) this.#afterSaving.get(edit)?.();
  }

  /** Takes up the config as it is on disk now, and says whether it had changed. Unsaved edits stay. */
  async reread(): Promise<boolean> {
    const earlier = this.#opened;
    const project = await earlier.reread();
    if (project === earlier) return false;
    this.#earlierProjects.push(this.#opened);
    this.#opened = project;
    for (const table of this.#pins.keys()) if (!this.isUnsaved(table)) this.#pins.delete(table);
    this.#finished.clear();
    this.#adopt(this.#accepted.filter((edit) => this.edits.includes(edit) || edit.change.kind === 'until_common'));
    return true;
  }

  async switchTo(environment: string): Promise<void> {
    const project = await this.project.switchTo(environment);
    this.#earlierProjects.push(this.#opened);
    this.#opened = project;
    this.#finished.clear();
    this.store.setState({ ...this.#enter(this.#withAccepted()), visit: this.store.getState().visit + 1 });
    await this.#closeEarlier();
  }

  async close(): Promise<void> {
    await Promise.all([this.project.close(), this.#closeEarlier()]);
  }

  #withAccepted(): Project {
    return this.#accepted.length > 0 ? this.#opened.withEdits(this.#accepted) : this.#opened;
  }

  #adopt(accepted: readonly SettingEdit[]): void {
    this.#accepted = accepted;
    this.store.setState({ project: this.#withAccepted() });
    this.results.changed();
  }

  #closeEarlier(): Promise<unknown> {
    return Promise.all(this.#earlierProjects.splice(0).map((project) => project.close()));
  }

  #enter(project: Project): Pick<State, 'project' | 'results'> {
    this.preferences.rememberEnvironment(project.environment);
    return { project, results: new LastResults(this, this.preferences, project.environment) };
  }

  #setEdits(edits: readonly ConfigEdit[]): void {
    this.store.setState({ edits });
    this.results.changed();
  }

  #finish(run: RunStore, spec: TableSpec, found: TableResult): void {
    const whole = !spec.slices?.length;
    const result = whole ? this.judged(found) : found;
    run.setState({ result, progress: undefined });
    // SQL that is being tried says nothing about the table, so nothing of it is remembered.
    const { tried } = spec;
    if (whole && !tried) {
      this.results.remember(result);
      this.learn(result);
      for (const tell of this.onCompared) tell(run.getState(), found);
    }
    if (finished(found) && !tried) this.#finished.set(JSON.stringify(spec), run);
    flushUpdates();
  }

  #forget(table: string): void {
    for (const [id, run] of this.#finished) if (run.getState().result.name === table) this.#finished.delete(id);
  }
}
