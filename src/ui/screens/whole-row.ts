import type { Comparison } from '../../comparison/comparison.ts';
import type { ListedRow, WholeRow } from '../../model/drill.ts';
import { formatCount, plural } from '../../model/format.ts';
import { type Both, both, SIDES, type Side } from '../../model/sides.ts';
import { valueText } from '../../present/display/clip.ts';
import type { Action, Actions } from '../keys.ts';
import { askable } from '../state/drill.ts';
import type { Explorer } from '../state/explorer.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { TableRun } from '../state/table-run.ts';
import type { Task } from '../state/task.ts';
import type { Size } from '../terminal.ts';
import { dim, exactly, joined, type Line, toned, widest } from '../text/line.ts';
import { margin } from '../views/margin-lines.ts';
import { taskLines } from '../views/marks.ts';
import { keyText, markedPair, pairLines } from '../views/values.ts';

type Cell = WholeRow['cells'][number];

/** The row under a list's cursor, or a key as it was typed. */
type Source = { readonly rows: List<ListedRow> } | { readonly key: readonly (string | null)[] };

/** The two values, when each side has exactly one and they differ. */
function differingPair(cell: Cell): Both<string | null> | undefined {
  return cell.differs && SIDES.every((side) => cell[side].length === 1)
    ? both((side) => cell[side][0] ?? null)
    : undefined;
}

function plainCell(cell: Cell, side: Side): Line {
  return cell[side].length === 0
    ? [dim('(no row)')]
    : joined(
        cell[side].map((value) => [valueText(value)]),
        ' │ ',
      );
}

export function copySqlActions(explorer: Explorer, comparison: Comparison, handles: () => readonly string[]): Actions {
  const copy = (side: Side) => () => explorer.copy(`SQL for the ${side} side`, comparison.rowsSql(handles())[side]);
  return { copyOldSql: copy('old'), copyNewSql: copy('new') };
}

/** Every column of one key, old beside new, those that differ first. */
export class WholeRowScreen extends Screen {
  readonly crumb = 'row';
  readonly #comparison: Comparison;
  readonly #rows: List<ListedRow> | undefined;
  readonly #row: Task<WholeRow>;
  readonly #list: List<Cell>;

  constructor(explorer: Explorer, comparison: Comparison, source: Source) {
    super(explorer);
    this.#comparison = comparison;
    this.#rows = 'rows' in source ? source.rows : undefined;
    this.#row = this.load((signal) =>
      'key' in source
        ? comparison.lookUp(source.key, signal)
        : comparison.wholeRow(source.rows.selected?.handle ?? '', signal),
    );
    this.#list = new List(explorer, {
      items: () => this.#row.value?.cells.toSorted((a, b) => Number(b.differs) - Number(a.differs)) ?? [],
      id: ({ column }) => column,
      searchText: ({ column }) => column,
    });
  }

  actions(): Actions {
    const { explorer } = this;
    const cell = this.#list.selected;
    const handle = this.#rows?.selected?.handle;
    return {
      ...this.#row.actions(),
      ...this.#rows?.steps(() => this.#row.restart()),
      ...(handle === undefined ? {} : copySqlActions(explorer, this.#comparison, () => [handle])),
      ...this.#list.actions(),
      copy: cell && {
        label: 'copy values',
        run: () => explorer.copy('the values', [...cell.old, ...cell.new].map((value) => value ?? 'NULL').join('\n')),
      },
    };
  }

  view(size: Size) {
    const row = this.#row.value;
    if (!row) return taskLines(this.#row, 'Fetching the row', size.width);
    const key = [...margin('Key'), keyText(row.key)];
    if (row.copies.old + row.copies.new === 0)
      return [key, [...margin(''), toned('warn', 'Neither side has this key.')]];
    const nameWidth = Math.min(Math.floor(size.width / 3), 2 + widest(row.cells.map(({ column }) => column)));
    const valueWidth = Math.max(8, Math.min(60, (size.width - nameWidth - 6) >> 1));
    const differing = row.cells.filter(({ differs }) => differs).length;
    const cell = this.#list.selected;
    const pair = cell && differingPair(cell);
    const wholeValues = cell ? SIDES.map((side) => ['  ', toned(side, side), ' ', ...plainCell(cell, side)]) : [];
    const counts = SIDES.map((side) => [`${plural(row.copies[side], 'row')} in ${side}`]);
    const shared = row.copies.old > 0 && row.copies.new > 0;
    return this.#list.view(size, {
      above: [
        key,
        [
          ...margin(''),
          ...joined([
            ...counts,
            shared && [`${formatCount(differing)} of ${plural(row.cells.length, 'column')} different`],
          ]),
        ],
      ],
      fields: [
        {
          title: 'COLUMN',
          width: nameWidth,
          cell: ({ column, differs }) => (differs && shared ? toned('bad', `✗ ${column}`) : `  ${column}`),
        },
        ...SIDES.map((side) => ({
          title: side.toUpperCase(),
          width: valueWidth,
          cell: (cell: Cell) => {
            const values = differingPair(cell);
            return values ? markedPair(values, valueWidth)[side] : plainCell(cell, side);
          },
        })),
      ],
      below: exactly(3, pair ? pairLines(pair, size.width) : wholeValues),
    });
  }
}

/** Reads a value as the explorer shows it: the bare word NULL is null, and quotes keep anything as text. */
function typedValue(text: string): string | null {
  return text === 'NULL' ? null : text.replace(/^'(.*)'$/s, '$1');
}

export function lookUpAction(explorer: Explorer, run: TableRun): Action | undefined {
  const comparison = askable(run);
  if (!comparison) return undefined;
  return () =>
    explorer.ask({
      questions: (run.result.key?.columns ?? []).map((column) => ({
        label: `Find ${column}`,
        secret: comparison.spec.mask,
      })),
      verb: 'look up',
      onDone: (answers) => explorer.push(new WholeRowScreen(explorer, comparison, { key: answers.map(typedValue) })),
    });
}
