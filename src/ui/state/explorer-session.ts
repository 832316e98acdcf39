import { createComparison } from '../../comparison/comparison.ts';
import { judge, withWaivers } from '../../comparison/gate.ts';
import { type History, readHistory, runsSinceDamage, type SavedPoint, trendsIn } from '../../history/runs.ts';
import type { ComparisonEvent } from '../../model/events.ts';
import type { TableResult } from '../../model/result.ts';
import { both } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import { finished, unfinishedResult } from '../../model/verdicts.ts';
import { findings, pointFindings } from '../../present/display/table-findings.ts';
import { maskedSavedResult } from '../../present/saved/masked.ts';
import type { ConfigEdit, Project, ProjectTable } from '../../project/project.ts';
import { settingsHash } from '../../project/settings-hash.ts';
import type { Explorer } from './explorer.ts';
import type { LastVerdict, Preferences } from './preferences.ts';
import { QueryLog } from './query-log.ts';
import type { Place } from './screen.ts';
import { QUEUED, type TableRun } from './table-run.ts';

const NO_HISTORY: History = { runs: [], resumed: [], unreadable: [] };

/** A later edit of the same subject replaces an earlier one. */
function subjectOf(edit: ConfigEdit): string {
  return JSON.stringify([edit.kind, edit.table, edit.kind === 'waive' && edit.waiver.column]);
}

/** The open project, with what has been learnt and changed since the explorer started. */
export class ExplorerSession {
  project: Project;
  edits: readonly ConfigEdit[] = [];
  history = NO_HISTORY;
  readonly log = new QueryLog();
  readonly preferences: Preferences;
  /** Told when a table's own screen has compared all of it. */
  readonly onCompared = new Set<(run: TableRun, found: TableResult) => void>();
  readonly #explorer: Explorer;
  /** Outlive saving, so that a pin still wins over `--key`. */
  readonly #pins = new Map<string, readonly string[]>();
  /** Finished comparisons, by their spec. */
  readonly #finished = new Map<string, TableRun>();
  readonly #afterSaving = new WeakMap<ConfigEdit, () => void>();
  readonly #settings = new WeakMap<ProjectTable, string>();
  #verdicts = new Map<string, LastVerdict>();
  #trends: ReadonlyMap<string, readonly SavedPoint[]> = new Map();

  constructor(explorer: Explorer, project: Project, preferences: Preferences) {
    this.#explorer = explorer;
    this.project = project;
    this.preferences = preferences;
    this.#enterEnvironment();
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

  /** From the explorer or from a saved run, whichever came later. */
  lastVerdict(name: string): LastVerdict | undefined {
    const known = this.#verdicts.get(name);
    const own = known && this.#counts(name, known) ? known : undefined;
    const saved = this.trend(name).at(-1);
    const last = !saved || (own && own.at >= saved.at) ? own : { ...saved, findings: pointFindings(saved) };
    if (!last || last.settings === this.#settingsOf(name)) return last;
    return { ...last, findings: `${last.findings}, under other settings` };
  }

  trend(name: string): readonly SavedPoint[] {
    return this.#trends.get(name.toLowerCase())?.filter((point) => this.#counts(name, point)) ?? [];
  }

  async readHistory(): Promise<void> {
    const { project } = this;
    const history = await readHistory(project);
    if (project !== this.project) return;
    this.history = history;
    const whole = new Set(runsSinceDamage(history));
    const believed = ({ run, status }: SavedPoint) => whole.has(run) || status === 'FAIL';
    this.#trends = new Map([...trendsIn(history.runs)].map(([name, points]) => [name, points.filter(believed)]));
  }

  /** A saved result may hold values that this session must not show. */
  fitToShow(result: TableResult): TableResult {
    return this.table(result.name).spec.mask ? maskedSavedResult(result) : result;
  }

  /** A table that differs and has waivers gets the status that the gate would give it. */
  judged(found: TableResult): TableResult {
    const table = this.table(found.name);
    return found.status === 'FAIL' && table.waivers.length > 0
      ? judge(table, found)
      : withWaivers(found, table.waivers);
  }

  remembered(spec: TableSpec): TableRun | undefined {
    return this.#finished.get(JSON.stringify(spec));
  }

  compare(spec: TableSpec, signal: AbortSignal): TableRun {
    const run: TableRun = { result: unfinishedResult(spec.name), progress: QUEUED, startedAt: performance.now() };
    run.comparison = createComparison(this.project.drivers, spec, (event) => this.observe(event, run));
    this.#explorer.track(run.comparison.run(signal).then((found) => signal.aborted || this.#finish(run, spec, found)));
    return run;
  }

  observe(event: ComparisonEvent, run?: TableRun): void {
    if (event.type === 'query') this.log.add(event.query, this.project.drivers);
    else if (run?.progress) Object.assign(run, { result: event.result, progress: event.progress });
    this.#explorer.changed();
  }

  /** Takes a fresh result for a whole table, and forgets the comparisons and slices that it outdates. */
  learn(result: TableResult): LastVerdict {
    const { name, status } = result;
    this.#forget(name);
    const verdict = {
      status,
      findings: findings(result),
      at: new Date().toISOString(),
      settings: this.#settingsOf(name),
    };
    this.#verdicts.set(name, verdict);
    return verdict;
  }

  edit(edit: ConfigEdit, afterSaving?: () => void): void {
    if (afterSaving) this.#afterSaving.set(edit, afterSaving);
    this.edits = [...this.edits.filter((earlier) => subjectOf(earlier) !== subjectOf(edit)), edit];
    if (edit.kind === 'pin') this.#pins.set(edit.table, edit.key);
  }

  isUnsaved(table: string): boolean {
    return this.edits.some((edit) => edit.kind === 'pin' && edit.table === table);
  }

  discard(): void {
    for (const { kind, table } of this.edits) if (kind === 'pin') this.#pins.delete(table);
    this.edits = [];
  }

  async save(): Promise<void> {
    const { edits } = this;
    await this.project.save(edits);
    this.edits = this.edits.filter((edit) => !edits.includes(edit));
    for (const { kind, table } of edits) if (kind === 'waive') this.#forget(table);
    for (const edit of edits) this.#afterSaving.get(edit)?.();
  }

  async switchTo(environment: string): Promise<void> {
    const earlier = this.project;
    this.project = await earlier.switchTo(environment);
    this.#enterEnvironment();
    this.#explorer.track(earlier.close());
  }

  #finish(run: TableRun, spec: TableSpec, found: TableResult): void {
    run.progress = undefined;
    run.result = found;
    if (!spec.slices?.length) {
      run.result = this.judged(found);
      this.preferences.rememberTable({
        name: spec.name,
        environment: this.project.environment,
        ...this.learn(run.result),
      });
      for (const tell of this.onCompared) tell(run, found);
    }
    if (finished(found)) this.#finished.set(JSON.stringify(spec), run);
  }

  #forget(table: string): void {
    for (const [id, earlier] of this.#finished) if (earlier.result.name === table) this.#finished.delete(id);
  }

  #settingsOf(name: string): string {
    const table = this.table(name);
    const settings = this.#settings.get(table) ?? settingsHash(this.project, table);
    this.#settings.set(table, settings);
    return settings;
  }

  /** Only a failure says anything about a table when it was found under other settings. */
  #counts(name: string, { status, settings }: Pick<LastVerdict, 'status' | 'settings'>): boolean {
    return status === 'FAIL' || settings === this.#settingsOf(name);
  }

  #enterEnvironment(): void {
    const { environment } = this.project;
    this.preferences.rememberEnvironment(environment);
    this.history = NO_HISTORY;
    this.#trends = new Map();
    this.#finished.clear();
    this.#verdicts = new Map(this.preferences.recent(environment).map((table) => [table.name, table]));
  }
}
