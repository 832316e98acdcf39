import { createComparison } from '../../engine/comparison.ts';
import type { ComparisonEvent } from '../../engine/events.ts';
import { pointText } from '../../engine/gate/trend.ts';
import { withWaivers } from '../../engine/gate/waivers.ts';
import { maskedResult } from '../../engine/mask.ts';
import { type History, readHistory, trendsIn } from '../../history/runs.ts';
import type { TrendPoint } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';
import { both } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import { unfinishedResult } from '../../model/verdicts.ts';
import type { ConfigEdit, Project, ProjectTable } from '../../project/project.ts';
import { findings, finished } from '../../reports/outline/findings.ts';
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
export class Session {
  project: Project;
  edits: readonly ConfigEdit[] = [];
  history = NO_HISTORY;
  readonly log = new QueryLog();
  readonly preferences: Preferences;
  readonly #explorer: Explorer;
  /** Outlive saving, so that a pin still wins over `--key`. */
  readonly #pins = new Map<string, readonly string[]>();
  /** Finished comparisons, by their spec. */
  readonly #finished = new Map<string, TableRun>();
  #verdicts = new Map<string, LastVerdict>();
  #trends: ReadonlyMap<string, readonly TrendPoint[]> = new Map();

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
    const own = this.#verdicts.get(name);
    const saved = this.trend(name).at(-1);
    if (!saved || (own && own.at >= saved.at)) return own;
    const otherwise = saved.drift ? 'no difference' : 'did not finish';
    return { ...saved, findings: saved.drift?.share ? `${pointText(saved)} of rows` : otherwise };
  }

  trend(name: string): readonly TrendPoint[] {
    return this.#trends.get(name.toLowerCase()) ?? [];
  }

  async readHistory(): Promise<void> {
    const { project } = this;
    const history = await readHistory(project);
    if (project !== this.project) return;
    this.history = history;
    this.#trends = trendsIn(history.runs);
  }

  /** A saved result may hold values that this session must not show. */
  fitToShow(result: TableResult): TableResult {
    return this.table(result.name).spec.mask ? maskedResult(result) : result;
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
    for (const [id, earlier] of this.#finished) if (earlier.result.name === result.name) this.#finished.delete(id);
    const verdict = { status: result.status, findings: findings(result), at: new Date().toISOString() };
    this.#verdicts.set(result.name, verdict);
    return verdict;
  }

  edit(edit: ConfigEdit): void {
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
    for (const { table } of edits.filter(({ kind }) => kind === 'waive')) {
      const { spec, waivers } = this.table(table);
      const run = this.remembered(spec);
      if (run) run.result = withWaivers(run.result, waivers);
    }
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
      run.result = withWaivers(found, this.table(spec.name).waivers);
      this.preferences.rememberTable({
        name: spec.name,
        environment: this.project.environment,
        ...this.learn(run.result),
      });
    }
    if (finished(found)) this.#finished.set(JSON.stringify(spec), run);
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
