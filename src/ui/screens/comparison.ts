import type { Subject } from '../../model/drill.ts';
import type { Slice, TableSpec } from '../../model/spec.ts';
import { atFault, finished, hasEstimates, keysDiffer } from '../../model/verdicts.ts';
import { differingRows, gapText } from '../../present/display/column-findings.ts';
import { findingsOf, keySource } from '../../present/display/key-findings.ts';
import { causeName } from '../../present/display/why-and-where.ts';
import { type Actions, keyOf } from '../keys.ts';
import { type ColumnEntry, ColumnOrder } from '../state/column-order.ts';
import { askable, type Drill } from '../state/drill.ts';
import type { Explorer } from '../state/explorer.ts';
import type { ExplorerSession } from '../state/explorer-session.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { TableRun } from '../state/table-run.ts';
import type { Size } from '../terminal.ts';
import type { Field } from '../text/fields.ts';
import { dim, exactly, toned, widest, wrap } from '../text/line.ts';
import { VERDICT_WIDTH, verdictMark } from '../views/marks.ts';
import { remarksOf, summaryLines } from '../views/table-summary.ts';
import { ColumnScreen } from './column.ts';
import { KeyScreen } from './key.ts';
import { UnmatchedScreen } from './unmatched.ts';
import { askWaiver } from './waiver.ts';
import { whereAction } from './where.ts';
import { lookUpAction } from './whole-row.ts';

type Source =
  /** Compares the table, unless that was done already. */
  | { readonly session: ExplorerSession; readonly spec: TableSpec; readonly run?: undefined }
  /** Shows a comparison that someone else runs, or one that was saved. */
  | { readonly session?: ExplorerSession; readonly spec?: undefined; readonly run: TableRun };

type Options = { readonly crumb?: string; readonly column?: string };

const WIDEST_NAME = 44;
/** Below this a gap needs an exponent. It is spelled out only for a column that differs, and on the column's screen. */
const NEGLIGIBLE_GAP = 1e-6;

/** One table: its counts, and a line for each column that fills in as verdicts arrive. */
export class ComparisonScreen extends Screen {
  readonly crumb: string;
  readonly #session: ExplorerSession | undefined;
  readonly #order = new ColumnOrder();
  readonly #list: List<ColumnEntry>;
  #run: TableRun;
  #attempt = new AbortController();

  constructor(explorer: Explorer, source: Source, { crumb, column }: Options = {}) {
    super(explorer);
    this.#session = source.session;
    this.#run =
      source.run ?? source.session.remembered(source.spec) ?? source.session.compare(source.spec, this.#attempt.signal);
    this.crumb = crumb ?? this.#run.result.name;
    this.#order.arrange({ sorted: !this.#run.progress });
    this.#list = new List(explorer, {
      items: () => this.#order.entries(this.#run),
      id: ({ name }) => name,
      searchText: ({ name }) => name,
      onMove: ({ name }) => this.#run.comparison?.prioritise(name),
    });
    if (column !== undefined) this.#list.select(column);
    this.#run.comparison?.prioritise(column);
  }

  override close(): void {
    super.close();
    this.#attempt.abort();
  }

  actions(): Actions {
    const { explorer } = this;
    const run = this.#run;
    const { result, progress } = run;
    const drill = this.#drill;
    const spec = this.#spec;
    const entry = this.#list.selected;
    const column = entry?.judged;
    const sorted = this.#order.isWorstFirst(run);
    const { divergingOnly } = this.#order;
    const unmatched = findingsOf(result.key).length > 0;
    const noted = result.causes.length + remarksOf(result).length > 0;
    const waived = column && atFault(column) ? column.name : undefined;
    const waivable = !progress && (waived !== undefined || (result.key !== null && keysDiffer(result.key)));
    return {
      open: entry && (() => explorer.push(new ColumnScreen(explorer, drill, this.#list))),
      sort: entry && { label: sorted ? 'table order' : 'worst first', run: () => this.#arrange({ sorted: !sorted }) },
      diverging: {
        label: divergingOnly ? 'all columns' : 'diverging',
        run: () => this.#arrange({ divergingOnly: !divergingOnly }),
      },
      where: column && column.differing_rows > 0 && whereAction(explorer, drill, { column: column.name }),
      unmatched: (unmatched || noted) && {
        label: unmatched ? 'unmatched keys' : 'notes',
        run: () => explorer.push(new UnmatchedScreen(explorer, drill)),
      },
      exact: spec && !spec.exact && hasEstimates(result) && (() => this.#compare({ ...spec, exact: true })),
      key: spec && run.comparison && !this.#narrowed && (!progress || entry !== undefined) && (() => this.#chooseKey()),
      rerun: spec && { label: progress || finished(result) ? 'rerun' : 'retry', run: () => this.#compare(spec) },
      ...this.#list.actions(),
      lookUp: lookUpAction(explorer, run),
      waive: waivable && drill.waive && (() => drill.waive?.(waived)),
      copy: progress ? undefined : { label: 'copy report', run: () => explorer.track(this.#copyReport()) },
      ...(this.#narrowed && !this.#list.filter ? { back: { label: 'widen', run: () => explorer.pop() } } : {}),
    };
  }

  view(size: Size) {
    const { progress, result } = this.#run;
    const column = this.#list.selected?.judged;
    const [cause] = column?.causes ?? [];
    const about = cause ? `${cause.evidence} ${cause.advice}` : column ? `${column.name}: ${column.explanation}` : '';
    const none = progress
      ? 'No column differs so far.'
      : `No column differs. Press ${keyOf('diverging')} to see them all.`;
    return this.#list.view(size, {
      above: summaryLines(this.#run, this.#keyOrigin, size.width),
      fields: this.#fields(),
      empty: this.#order.divergingOnly && !result.error ? [[dim(`  ${none}`)]] : [],
      below: exactly(2, wrap(about, size.width, { tone: cause ? undefined : 'dim' })),
    });
  }

  #fields(): Field<ColumnEntry>[] {
    const names = this.#order.entries(this.#run).map(({ name }) => name);
    const pending = dim(this.#run.progress ? '· pending' : '· not reached');
    const gap = (value: number | undefined, { judged }: ColumnEntry) => {
      if (value && judged && atFault(judged)) return gapText(value);
      return dim(value && Math.abs(value) < NEGLIGIBLE_GAP ? '≈0%' : gapText(value));
    };
    return [
      { title: 'COLUMN', width: Math.min(WIDEST_NAME, widest(names)), cell: ({ name }) => name },
      {
        title: 'VERDICT',
        width: VERDICT_WIDTH,
        cell: ({ judged }) => (judged ? verdictMark(judged.verdict) : pending),
      },
      { title: 'TRIMMED', width: 8, align: 'right', drop: 2, cell: (entry) => gap(entry.trimmed_gap, entry) },
      { title: 'FULL SUM', width: 8, align: 'right', drop: 3, cell: (entry) => gap(entry.sum_gap, entry) },
      {
        title: 'ROWS DIFFER',
        width: 11,
        align: 'right',
        drop: 1,
        cell: ({ judged }) => judged && toned(judged.differing_rows > 0 ? 'bad' : 'dim', differingRows(judged)),
      },
      {
        title: 'LEAD',
        width: 20,
        grow: true,
        drop: 4,
        cell: ({ judged }) =>
          [judged?.causes[0] && causeName(judged.causes[0]), judged?.segments[0]?.text].filter(Boolean).join(', '),
      },
    ];
  }

  get #narrowed(): boolean {
    return Boolean(this.#run.comparison?.spec.slices?.length);
  }

  /** What a rerun would compare. */
  get #spec(): TableSpec | undefined {
    const used = this.#run.comparison?.spec;
    if (this.#narrowed) return used;
    const spec = this.#session?.table(this.#run.result.name).spec;
    return spec && used?.exact ? { ...spec, exact: true } : spec;
  }

  get #keyOrigin(): string {
    const { key, name } = this.#run.result;
    if (this.#narrowed) return 'as in the whole table';
    if (key?.source === 'pinned' && this.#session) {
      const pinned = JSON.stringify(this.#session.table(name).spec.key);
      if (pinned !== JSON.stringify((this.#run.comparison?.spec ?? this.#spec)?.key)) return 'no longer pinned';
      if (this.#session.isUnsaved(name)) return 'pinned, not saved';
    }
    return key ? keySource(key) : '';
  }

  get #drill(): Drill {
    const session = this.#narrowed ? undefined : this.#session;
    const current = () => this.#run;
    return {
      // The screens opened from this one follow it when a saved waiver has the table compared again.
      get run() {
        return current();
      },
      narrow: (slice, label, subject) => this.#narrow(slice, label, subject),
      waive:
        session && ((column) => askWaiver(this.explorer, session, this.#run.result, column, () => this.#recheck())),
    };
  }

  #arrange(change: Parameters<ColumnOrder['arrange']>[0]): void {
    this.#list.move(0);
    this.#order.arrange(change);
    if (change.sorted || change.divergingOnly) this.#list.select();
  }

  #compare(spec: TableSpec): void {
    if (!this.#session) return;
    this.#attempt.abort();
    this.#attempt = new AbortController();
    const column = this.#list.selected?.name;
    this.#run = this.#session.compare(spec, this.#attempt.signal);
    this.#run.comparison?.prioritise(column);
  }

  /** Only the engine can hold every row against a new waiver's max_gap. */
  #recheck(): void {
    const spec = this.#spec;
    if (spec && !this.signal.aborted) this.#compare(spec);
  }

  #chooseKey(): void {
    const session = this.#session;
    const { comparison, result } = this.#run;
    if (!session || !comparison) return;
    const pin = (key: readonly string[]) => {
      session.edit({ kind: 'pin', table: result.name, key });
      this.explorer.pop();
      this.explorer.say(`Pinned ${key.join(', ')}. Press ${keyOf('save')} to save it.`);
      this.#compare(session.table(result.name).spec);
    };
    this.explorer.push(
      new KeyScreen(this.explorer, { comparison, run: this.#run, columns: this.#order.shared(this.#run), pin }),
    );
  }

  #narrow(slice: Slice, crumb: string, subject: Subject): void {
    const session = this.#session;
    const wider = askable(this.#run)?.spec;
    const columns = this.#run.result.key?.columns;
    if (!session || !wider || !columns) return;
    const spec: TableSpec = {
      ...wider,
      key: wider.key ?? { columns, source: 'pinned' },
      slices: [...(wider.slices ?? []), slice],
    };
    const column = 'column' in subject ? subject.column : undefined;
    this.explorer.push(new ComparisonScreen(this.explorer, { session, spec }, { crumb, column }));
  }

  async #copyReport(): Promise<void> {
    const { renderReport } = await import('../../reports/render.ts');
    const sides = this.explorer.place?.sides ?? { old: 'old', new: 'new' };
    const report = { version: 1 as const, started_at: new Date().toISOString(), sides, tables: [this.#run.result] };
    this.explorer.copy('the report, as Markdown,', await renderReport(report, 'md'));
  }
}
