import { createStore } from 'zustand/vanilla';
import { readSavedResult } from '../../history/open.ts';
import { type History, readHistory, runsSinceDamage, type SavedPoint, trendsIn } from '../../history/runs.ts';
import { driftDamage, tableDamage } from '../../model/damage.ts';
import type { TableResult } from '../../model/result.ts';
import { tableHeadline } from '../../present/display/headline.ts';
import { pointFindings } from '../../present/display/table-findings.ts';
import { once } from '../../present/once.ts';
import { maskedSavedResult } from '../../present/saved/masked.ts';
import type { Project, ProjectTable } from '../../project/project.ts';
import { settingsHash } from '../../project/settings-hash.ts';
import type { LastVerdict, Preferences } from './preferences.ts';

/** `result` is absent until a saved run's has been read, and for a table that was compared here before a restart. */
export type LastResult = LastVerdict & { readonly result?: TableResult; readonly otherSettings?: boolean };

type Tables = { readonly project: Project; table(name: string): ProjectTable };

const NO_HISTORY: History = { runs: [], resumed: [], unreadable: [] };

const savedId = ({ run }: SavedPoint, name: string) => `${run.id}/${name.toLowerCase()}`;

/** What was last found about each table of one environment, in the explorer or by a saved run. */
export class LastResults {
  /** `revision` goes up whenever `of` or `trend` may answer differently. */
  readonly store = createStore(() => ({ history: NO_HISTORY, revision: 0 }));
  readonly #tables: Tables;
  readonly #preferences: Preferences;
  readonly #own: Map<string, LastResult>;
  readonly #saved = new Map<string, TableResult>();
  readonly #settings = new WeakMap<ProjectTable, string>();
  readonly #masked = once(maskedSavedResult);
  #trends: ReadonlyMap<string, readonly SavedPoint[]> = new Map();

  constructor(tables: Tables, preferences: Preferences, environment: string) {
    this.#tables = tables;
    this.#preferences = preferences;
    this.#own = new Map(preferences.recent(environment).map((table) => [table.name, table]));
  }

  /** From the explorer or from a saved run, whichever came later. */
  of(name: string): LastResult | undefined {
    const known = this.#own.get(name);
    const own = known && this.#counts(name, known) ? known : undefined;
    const saved = this.trend(name).at(-1);
    const last = !saved || (own && own.at >= saved.at) ? own : this.#fromRun(saved, name);
    if (!last) return undefined;
    const result = last.result && this.fitToShow(last.result);
    return { ...last, result, otherSettings: last.settings !== this.settingsOf(name) };
  }

  trend(name: string): readonly SavedPoint[] {
    return this.#trends.get(name.toLowerCase())?.filter((point) => this.#counts(name, point)) ?? [];
  }

  /** A result that was found earlier may hold values that must not be shown now. */
  fitToShow(result: TableResult): TableResult {
    return this.#tables.table(result.name).spec.mask ? this.#masked(result) : result;
  }

  learn(result: TableResult): void {
    this.#own.set(result.name, { ...this.#verdictOf(result), result });
    this.changed();
  }

  /** Keeps it for the next start too, without its values. */
  remember(result: TableResult): void {
    const verdict = this.#verdictOf(result, { ...maskedSavedResult(result), masked: result.masked });
    this.#preferences.rememberTable({ name: result.name, environment: this.#tables.project.environment, ...verdict });
  }

  async readHistory(): Promise<void> {
    const history = await readHistory(this.#tables.project);
    const whole = new Set(runsSinceDamage(history));
    const believed = ({ run, status }: SavedPoint) => whole.has(run) || status === 'FAIL';
    this.#trends = new Map([...trendsIn(history.runs)].map(([name, points]) => [name, points.filter(believed)]));
    this.store.setState(({ revision }) => ({ history, revision: revision + 1 }));
  }

  /** A journal says only how much differed. This reads what, for those of the tables whose last word is a run's. */
  async readDetails(names: readonly string[], signal: AbortSignal): Promise<void> {
    for (const name of names) {
      const point = this.trend(name).at(-1);
      if (signal.aborted) return;
      const last = this.of(name);
      if (!point || last?.at !== point.at || last.result) continue;
      // The journal's own words stand for a result that cannot be read.
      const result = await readSavedResult(point.run, name).catch(() => undefined);
      if (!result) continue;
      this.#saved.set(savedId(point, name), result);
      this.changed();
    }
  }

  changed(): void {
    this.store.setState(({ revision }) => ({ revision: revision + 1 }));
  }

  #verdictOf(result: TableResult, toWord = result): LastVerdict {
    const { name, status, rows } = result;
    const [at, settings] = [new Date().toISOString(), this.settingsOf(name)];
    return { status, findings: tableHeadline(toWord), rows, damage: tableDamage(result), at, settings };
  }

  #fromRun(point: SavedPoint, name: string): LastResult {
    const result = this.#saved.get(savedId(point, name));
    const damage = point.drift && driftDamage(point.drift);
    return { ...point, findings: pointFindings(point), rows: point.rows ?? result?.rows, damage, result };
  }

  /** A hash of all that shapes the table's result, as the config has it now. */
  settingsOf(name: string): string {
    const table = this.#tables.table(name);
    const settings = this.#settings.get(table) ?? settingsHash(this.#tables.project, table);
    this.#settings.set(table, settings);
    return settings;
  }

  /** Only a failure says anything about a table when it was found under other settings. */
  #counts(name: string, { status, settings }: Pick<LastVerdict, 'status' | 'settings'>): boolean {
    return status === 'FAIL' || settings === this.settingsOf(name);
  }
}
