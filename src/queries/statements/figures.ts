// A statement that takes the same few aggregates of each of many columns.
import { groupBy } from '../../model/group-by.ts';
import type { Dialect } from '../dialect.ts';
import type { Column, Scan } from '../scan.ts';
import { selectText } from '../sql.ts';

type Item = { readonly column: Column };
type Rows = readonly (readonly (string | null)[])[];

/** Aggregates by name, as SQL or as the engine printed them. */
export type Figures<Name extends string> = Partial<Record<Name, string>>;

/** Stacks of columns that take the same SQL, as low as they can be while there are about `width` of them. */
function stacksOf<Each>(
  items: readonly Each[],
  kindOf: (item: Each) => unknown,
  stacking: Dialect['stacking'],
  rows: number,
) {
  if (!stacking || items.length <= stacking.mostUnstacked) return items.map((item) => [item]);
  const { width, maxLevels } = stacking;
  const kinds = groupBy(items, (item) => JSON.stringify(kindOf(item)));
  const atHeight = (height: number) =>
    kinds.flatMap((alike) =>
      Array.from({ length: Math.ceil(alike.length / height) }, (_, index) =>
        alike.slice(index * height, (index + 1) * height),
      ),
    );
  let height = 1;
  while (height < maxLevels && atHeight(height).length > kinds.length - 1 + width(rows)) height++;
  return atHeight(height);
}

/** Columns of one rule and one `kindOf` share their SQL where the dialect stacks them. The answer has a row for each level. */
export class Stacks<Each extends Item> {
  /** The SQL is written for these, each of which stands for its whole stack. */
  readonly firsts: readonly Each[];
  readonly #scan: Scan;
  readonly #stacks: readonly (readonly Each[])[];
  readonly #level: string | undefined;

  constructor(scan: Scan, items: readonly Each[], kindOf: (item: Each) => unknown, rows = 0) {
    this.#scan = scan;
    this.#stacks = stacksOf(items, (item) => [item.column.rule, kindOf(item)], scan.dialect.stacking, rows);
    this.firsts = this.#stacks.map(([first]) => first as Each);
    if (this.#stacks.length < items.length) {
      this.#level = scan.unstack(this.#stacks.map((stack) => stack.map(({ column }) => column)));
    }
  }

  /** A constant that is not the same for each column of `first`'s stack. */
  byLevel(first: Each, literal: (item: Each) => string): string {
    const stack = this.#stacks[this.firsts.indexOf(first)] ?? [];
    if (stack.length === 1) return literal(first);
    const cases = stack.map((item, index) => `WHEN ${index + 1} THEN ${literal(item)}`);
    return this.#scan.bind(`CASE ${this.#level} ${cases.join(' ')} END`);
  }

  /** `figures` are those of each of the `firsts`. Each column is read with the `common` aggregates of its level. */
  select<Name extends string>(figures: readonly Figures<Name>[], common: readonly string[] = []) {
    const entries = figures.map((each) => Object.entries(each) as [Name, string][]);
    const outputs = [this.#level ?? '1', ...common, ...entries.flat().map(([, sql]) => sql)];
    const grouping = this.#level ? ` GROUP BY ${this.#level}` : '';
    const read = (rows: Rows) => {
      const found = new Map<Each | undefined, { figures: Figures<Name>; common: Rows[number]; first: Each }>();
      for (const [level, ...cells] of rows) {
        const ofLevel = cells.splice(0, common.length);
        for (const [index, stack] of this.#stacks.entries()) {
          const own = Object.fromEntries(entries[index]?.map(([name]) => [name, cells.shift() ?? undefined]) ?? []);
          found.set(stack[Number(level) - 1], {
            figures: own as Figures<Name>,
            common: ofLevel,
            first: stack[0] as Each,
          });
        }
      }
      return found;
    };
    return { sql: `${selectText(this.#scan.dialect, outputs)}\nFROM ${this.#scan.from()}${grouping}`, read };
  }
}
