import { messageOf } from '../../model/errors.ts';
import { plural } from '../../model/format.ts';
import { type Both, SIDES } from '../../model/sides.ts';
import { statusRank } from '../../present/display/run-overview.ts';
import { ago } from '../../present/display/time.ts';
import { allTables, withoutNewSteps } from '../../project/dbt-tables.ts';
import type { ProjectTable } from '../../project/project.ts';
import type { Actions } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import type { ExplorerSession } from '../state/explorer-session.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { Task } from '../state/task.ts';
import type { Size } from '../terminal.ts';
import { dim, joined, type Line, type Span, toned, widest } from '../text/line.ts';
import { trendField } from '../views/board.ts';
import { STATUS_WIDTH, statusMark, taskLines } from '../views/marks.ts';
import { BoardScreen } from './board.ts';
import { ComparisonScreen } from './comparison.ts';
import { HistoryScreen } from './history.ts';
import { lineageAction } from './lineage.ts';
import { MenuScreen } from './menu.ts';

type Entry = {
  readonly name: string;
  readonly present: Both<boolean>;
  readonly tier?: number;
  readonly configured: boolean;
};
type Listing = {
  readonly entries: readonly Entry[];
  /** The tables of `driftscope run`. With neither tiers nor dbt to say which matter, also whatever is on both sides. */
  readonly runnable: readonly ProjectTable[];
  readonly tiers: readonly number[];
  readonly nameWidth: number;
};

const WIDEST_NAME = 48;

async function listing(session: ExplorerSession, signal: AbortSignal): Promise<Listing> {
  const [tables] = await Promise.all([session.project.listTables(signal), session.readHistory()]);
  const entries = tables.map((table) => {
    const { tier, configured } = session.table(table.name);
    return { ...table, tier, configured };
  });
  const rank = ({ tier, configured }: Entry) => tier ?? (configured ? 0 : Number.MAX_SAFE_INTEGER);
  entries.sort((a, b) => rank(a) - rank(b));
  const nightly = allTables(session.project);
  const tiered = entries.some(({ tier }) => tier !== undefined);
  const others =
    tiered || session.project.dbt
      ? []
      : entries.filter(({ configured, present }) => !configured && present.old && present.new);
  return {
    entries,
    runnable: [...nightly, ...others.map(({ name }) => session.table(name))],
    tiers: tiered ? [...new Set(nightly.map(({ tier = 1 }) => tier))].sort((a, b) => a - b) : [],
    nameWidth: Math.min(WIDEST_NAME, widest(entries.map(({ name }) => name))),
  };
}

/** Everything on either side, by tier. */
export class TablesScreen extends Screen {
  readonly crumb = 'tables';
  readonly #session: ExplorerSession;
  readonly #listing: Task<Listing>;
  readonly #list: List<Entry>;
  #worstFirst: readonly Entry[] | undefined;

  constructor(explorer: Explorer, session: ExplorerSession) {
    super(explorer);
    this.#session = session;
    this.#listing = this.load((signal) => listing(session, signal));
    this.#list = new List(explorer, {
      items: () => this.#worstFirst ?? this.#listing.value?.entries ?? [],
      id: ({ name }) => name,
      searchText: ({ name }) => name,
    });
    this.#list.select(session.preferences.recent(session.project.environment)[0]?.name);
  }

  actions(): Actions {
    const { explorer } = this;
    const session = this.#session;
    const { project } = session;
    const name = this.#list.selected?.name;
    const { runnable = [], tiers = [] } = this.#listing.value ?? {};
    const { filter, ...movement } = this.#list.actions();
    const open =
      name !== undefined &&
      (() => explorer.push(new ComparisonScreen(explorer, { session, spec: session.table(name).spec })));
    return {
      open: open && { label: 'compare', run: open },
      filter,
      runAll: runnable.length > 0 && (() => this.#run('all tables', runnable)),
      runTier: tiers.length > 0 && (() => this.#chooseTier(tiers, runnable)),
      lineage: name !== undefined && lineageAction(explorer, session, name),
      history: () => explorer.push(new HistoryScreen(explorer, session)),
      environment: project.environments.length > 1 && (() => this.#chooseEnvironment()),
      sort: name !== undefined && { label: this.#worstFirst ? 'by tier' : 'worst first', run: () => this.#sort() },
      rerun: { label: this.#listing.error === undefined ? 'refresh' : 'retry', run: () => this.#refresh() },
      ...movement,
    };
  }

  view(size: Size) {
    const listing = this.#listing.value;
    if (!listing) return taskLines(this.#listing, 'Listing the tables on both sides', size.width);
    const verdict = ({ name }: Entry) => this.#session.lastVerdict(name);
    return this.#list.view(size, {
      fields: [
        { title: 'TABLE', width: listing.nameWidth, cell: ({ name }) => name },
        { title: 'TIER', width: 4, align: 'right', drop: 2, cell: ({ tier }) => String(tier ?? '-') },
        { title: 'KEY', width: 8, drop: 3, cell: (entry) => this.#keyState(entry) },
        { title: 'VERDICT', width: STATUS_WIDTH, drop: 1, cell: (entry) => this.#verdictMark(entry) },
        this.#session.history.runs.length > 1 && trendField(({ name }) => this.#session.trend(name)),
        { title: 'FOUND', width: 14, grow: true, drop: 5, cell: (entry) => dim(verdict(entry)?.findings ?? '') },
      ],
      empty: [[dim('  Neither side has any table.')]],
      below: [this.#about(listing)],
    });
  }

  #verdictMark({ name, present }: Entry): Span {
    const sides = SIDES.filter((side) => present[side]);
    if (sides.length < 2) return toned('warn', sides[0] ? `${sides[0]} only` : 'not found');
    const verdict = this.#session.lastVerdict(name);
    return verdict ? statusMark(verdict.status) : dim('-');
  }

  #keyState({ name, present }: Entry): Span {
    if (this.#session.isUnsaved(name)) return toned('warn', 'unsaved');
    const source = this.#session.table(name).spec.key?.source;
    return source ? toned(undefined, source) : dim(present.old && present.new ? 'guessed' : '-');
  }

  #about({ entries }: Listing): Line {
    const name = this.#list.selected?.name;
    const verdict = name === undefined ? undefined : this.#session.lastVerdict(name);
    const key = name === undefined ? undefined : this.#session.table(name).spec.key;
    return joined([
      [dim(plural(entries.length, 'table'))],
      verdict && [`${ago(verdict.at)}: ${verdict.findings}`],
      key && [dim(`key ${key.columns.join(', ')}`)],
    ]);
  }

  #run(crumb: string, tables: readonly ProjectTable[]): void {
    const { explorer } = this;
    const session = this.#session;
    const from = explorer.screen;
    const start = (chosen: readonly ProjectTable[]) => {
      const names = chosen.map(({ spec }) => spec.name);
      if (explorer.screen === from) explorer.push(new BoardScreen(explorer, session, crumb, names));
    };
    if (!session.project.dbt || tables.every(({ configured }) => configured)) {
      start(tables);
      return;
    }
    explorer.say("Looking for dbt's tables on the old side...", 'dim');
    this.load(async (signal) => {
      try {
        const comparable = await withoutNewSteps(session.project, tables, signal, (text) => explorer.say(text, 'warn'));
        if (comparable.length === tables.length) explorer.notice = undefined;
        start(comparable);
      } catch (error) {
        explorer.say(messageOf(error), 'bad');
      }
    });
  }

  #chooseTier(tiers: readonly number[], runnable: readonly ProjectTable[]): void {
    const choices = tiers.map((tier) => {
      const tables = runnable.filter((table) => (table.tier ?? 1) === tier);
      return {
        name: `tier ${tier}`,
        detail: plural(tables.length, 'table'),
        choose: () => this.#run(`tier ${tier}`, tables),
      };
    });
    this.explorer.push(new MenuScreen(this.explorer, { crumb: 'run tier', text: 'Compare which tier?', choices }));
  }

  #refresh(): void {
    this.#worstFirst = undefined;
    this.#listing.restart();
  }

  #sort(): void {
    const rank = ({ name }: Entry) => statusRank(this.#session.lastVerdict(name)?.status);
    this.#worstFirst = this.#worstFirst
      ? undefined
      : this.#listing.value?.entries.toSorted((a, b) => rank(a) - rank(b));
    this.#list.select();
  }

  #chooseEnvironment(): void {
    const { explorer } = this;
    const session = this.#session;
    const { environment, environments } = session.project;
    const switchTo = async (name: string) => {
      await session.switchTo(name);
      explorer.reset(new TablesScreen(explorer, session));
    };
    const choices = environments.map((name) => ({
      name,
      detail: name === environment ? 'in use' : undefined,
      choose: () => name !== environment && explorer.track(switchTo(name)),
    }));
    explorer.push(
      new MenuScreen(explorer, { crumb: 'environment', text: 'Compare the tables of which environment?', choices }),
    );
  }
}
