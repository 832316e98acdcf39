import type { KeyFinding } from '../../model/result.ts';
import { findingsOf, KEY_FINDINGS, keyCount } from '../../present/display/key-findings.ts';
import type { Actions } from '../keys.ts';
import type { Drill } from '../state/drill.ts';
import type { Explorer } from '../state/explorer.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import { Scroller } from '../state/scroller.ts';
import type { Size } from '../terminal.ts';
import { dim, toned, wrap } from '../text/line.ts';
import { causeLines, margin, noteLines, segmentLines } from '../views/margin-lines.ts';
import { remarksOf } from '../views/table-summary.ts';
import { keyText } from '../views/values.ts';
import { rowsAction } from './rows.ts';
import { whereAction } from './where.ts';

/** The missing, phantom and duplicated keys, and under them what is known of the table as a whole. */
export class UnmatchedScreen extends Screen {
  readonly #drill: Drill;
  readonly #list: List<KeyFinding>;
  readonly #scroller = new Scroller();

  constructor(explorer: Explorer, drill: Drill) {
    super(explorer);
    this.#drill = drill;
    this.#list = new List(explorer, { items: () => findingsOf(drill.run.result.key), id: (finding) => finding });
  }

  get crumb(): string {
    return this.#list.selected ? 'unmatched keys' : 'notes';
  }

  actions(): Actions {
    const { explorer } = this;
    const drill = this.#drill;
    const keys = this.#list.selected;
    return {
      open: keys && rowsAction(explorer, drill, { keys }),
      where: keys && whereAction(explorer, drill, { keys }),
      waive: keys && !drill.run.progress && drill.waive && (() => drill.waive?.()),
      ...(this.#list.items.length > 1 ? this.#list.actions() : this.#scroller.actions()),
      ...this.#scroller.pagingActions(),
    };
  }

  view({ width, height }: Size) {
    const { result } = this.#drill.run;
    const { key } = result;
    const { items, selected } = this.#list;
    const list =
      key && selected
        ? this.#list.view(
            { width, height: Math.min(height, items.length + 1) },
            {
              fields: [
                { title: '', width: 11, align: 'right', cell: (finding) => toned('bad', keyCount(key, finding)) },
                { title: '', width: 17, cell: (finding) => KEY_FINDINGS[finding].title },
                { title: '', width: 10, drop: 1, cell: (finding) => dim(KEY_FINDINGS[finding].noun) },
              ],
            },
          )
        : [];
    const { examples = [], segments = [] } = (selected && key?.findings[selected]) ?? {};
    const details = [
      ...causeLines(result.causes, width),
      ...segmentLines(segments, width),
      ...noteLines(remarksOf(result), width),
      ...(examples.length > 0 ? wrap(key?.columns.join(', ') ?? '', width, { lead: margin('Keys'), tone: 'dim' }) : []),
      ...examples.map((example) => [...margin(''), keyText(example)]),
    ];
    return [...list, ...this.#scroller.view({ width, height: height - list.length }, details)];
  }
}
