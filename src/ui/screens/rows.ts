import type { Comparison } from '../../comparison/comparison.ts';
import type { SubjectRow } from '../../export/columns.ts';
import type { ListedRow, RowList, Subject } from '../../model/drill.ts';
import { clip, formatCount, formatEstimate } from '../../model/format.ts';
import type { TableResult } from '../../model/result.ts';
import { SIDES } from '../../model/sides.ts';
import { valueText } from '../../present/display/clip.ts';
import type { Action, Actions } from '../keys.ts';
import { askable, type Drill, subjectText } from '../state/drill.ts';
import type { Explorer } from '../state/explorer.ts';
import { RowsExport } from '../state/export.ts';
import { List, matches } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { Task } from '../state/task.ts';
import type { Size } from '../terminal.ts';
import type { Field } from '../text/fields.ts';
import { dim, strong, widest } from '../text/line.ts';
import { taskLines } from '../views/marks.ts';
import { keyText, markedPair, pairLines } from '../views/values.ts';
import { copySqlActions, lookUpAction, WholeRowScreen } from './whole-row.ts';

const MEASURED_ROWS = 200;

const valuesOf = (row: ListedRow) => ({ old: row.old ?? null, new: row.new ?? null });
const searchText = (row: SubjectRow) => keyText([...row.key, row.old ?? '', row.new ?? '']);

/** The differing rows of a column, or the rows behind one kind of key difference. */
class RowsScreen extends Screen {
  readonly crumb = 'rows';
  readonly #drill: Drill;
  readonly #comparison: Comparison;
  readonly #subject: Subject;
  readonly #rows: Task<RowList>;
  readonly #list: List<ListedRow>;
  readonly #export = new RowsExport(this.explorer, this.signal);

  constructor(explorer: Explorer, drill: Drill, comparison: Comparison, subject: Subject) {
    super(explorer);
    this.#drill = drill;
    this.#comparison = comparison;
    this.#subject = subject;
    this.#rows = this.load((signal) => comparison.rows(subject, signal));
    this.#list = new List(explorer, {
      items: () => this.#rows.value?.rows ?? [],
      id: ({ handle }) => handle,
      searchText,
    });
  }

  get #result(): TableResult {
    return this.#drill.run.result;
  }

  get #estimated(): boolean {
    const subject = this.#subject;
    const { columns, key } = this.#result;
    return Boolean(
      'column' in subject ? columns.find(({ name }) => name === subject.column)?.estimated : key?.estimated,
    );
  }

  actions(): Actions {
    const { explorer } = this;
    const list = this.#list;
    const row = list.selected;
    if (!row) return { ...this.#rows.actions(), ...list.actions(), ...this.#export.actions() };
    return {
      open: {
        label: 'whole row',
        run: () => explorer.push(new WholeRowScreen(explorer, this.#comparison, { rows: list })),
      },
      ...copySqlActions(explorer, this.#comparison, () => list.items.map(({ handle }) => handle)),
      export: () => this.#askExport(),
      ...list.actions(),
      lookUp: lookUpAction(explorer, this.#drill.run),
      copy: {
        label: 'copy key',
        run: () => explorer.copy('the key', row.key.map((value) => value ?? 'NULL').join('\t')),
      },
      ...this.#export.actions(),
    };
  }

  view(size: Size) {
    const list = this.#rows.value;
    const subject = subjectText(this.#subject);
    if (!list) return taskLines(this.#rows, `Fetching the ${subject}`, size.width);
    const { rows, total, sampled } = list;
    const row = this.#list.selected;
    const extent = sampled
      ? `a sample: ${formatCount(rows.length)} of ${formatEstimate(total, this.#estimated)}`
      : `all ${formatCount(total)}`;
    const order = rows.some(({ gap }) => gap !== undefined) ? ', largest gap first' : '';
    return this.#list.view(size, {
      above: [[strong(`The ${subject}`), dim(` (${extent}${order})`)], ...this.#export.lines()],
      fields: this.#fields(rows.slice(0, MEASURED_ROWS), size.width),
      empty: [[dim('  No row could be listed.')]],
      below: row && 'column' in this.#subject ? pairLines(valuesOf(row), size.width) : [],
    });
  }

  #fields(measured: readonly ListedRow[], width: number): (Field<ListedRow> | false)[] {
    const widthOf = (text: (row: ListedRow) => string) => Math.min(Math.floor(width / 3), widest(measured.map(text)));
    const title = this.#result.key?.columns.join(', ') ?? '';
    const keyWidth = Math.max(
      widthOf(({ key }) => keyText(key)),
      Math.min(title.length, 'column' in this.#subject ? width >> 2 : width >> 1),
    );
    const key: Field<ListedRow> = { title: clip(title, keyWidth), width: keyWidth, cell: ({ key }) => keyText(key) };
    if ('keys' in this.#subject) {
      const copies = SIDES.map(
        (side): Field<ListedRow> => ({
          title: `ROWS IN ${side.toUpperCase()}`,
          width: 11,
          align: 'right',
          cell: ({ copies }) => formatCount(copies[side]),
        }),
      );
      return [key, ...copies];
    }
    const gapWidth = widthOf(({ gap = '' }) => gap);
    const room = Math.max(8, (width - keyWidth - gapWidth - 8) >> 1);
    const valueWidth = Math.min(
      room,
      Math.max(...SIDES.map((side) => widest(measured.map((row) => valueText(valuesOf(row)[side]))))),
    );
    return [
      key,
      ...SIDES.map((side) => ({
        title: side.toUpperCase(),
        width: valueWidth,
        cell: (row: ListedRow) => markedPair(valuesOf(row), valueWidth)[side],
      })),
      gapWidth > 0 && { title: 'GAP', width: gapWidth, align: 'right', drop: 1, cell: ({ gap }) => gap },
    ];
  }

  #askExport(): void {
    const listed = this.#rows.value;
    if (!listed) return;
    const { filter } = this.#list;
    const keeps = filter ? (row: SubjectRow) => matches(filter, searchText(row)) : undefined;
    this.#export.ask({ comparison: this.#comparison, result: this.#result, subject: this.#subject, listed, keeps });
  }
}

export function rowsAction(explorer: Explorer, drill: Drill, subject: Subject): Action | undefined {
  const comparison = askable(drill.run);
  return (
    comparison && { label: 'rows', run: () => explorer.push(new RowsScreen(explorer, drill, comparison, subject)) }
  );
}
