// Judges rows that were read, and keeps count. Every difference that is shown to anyone was judged here.
import { Halt } from '../../model/halt.ts';
import { both, type Side } from '../../model/sides.ts';
import type { Column } from '../../queries/scan.ts';
import type { KeySet } from '../../queries/statements/value-pages.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import { type KeyRows, shownKey, valuesAt } from './fetch-rows.ts';
import type { Difference, Finding } from './finding.ts';
import { byHash, placeOf } from './hashes.ts';
import { unpairedRows } from './large-key.ts';
import { type Judgement, judgeRows, judgeValues } from './multisets.ts';
import { type LargeKey, type RowsPart, readRows } from './read-rows.ts';
import { columnsOf, floorIn, type RowSearch, type Settled, type Target } from './search.ts';

type Counted = { count: number; rounded: boolean; kept: Difference[]; coverage: number };

const onBothSides = (rows: KeyRows) => rows.old.length > 0 && rows.new.length > 0;

/** A shared key. One that was paired by value is judged with those partners, not with the rows that share its hash. */
export function isToBeJudged({ near }: KeyCounts, part: RowsPart, [hash, rows]: [string, KeyRows]): boolean {
  return onBothSides(rows) && (part === near?.rows || !near?.rows.rows.has(hash));
}

export class Tally {
  readonly target: Target;
  /** The shared keys that were judged. */
  judged = 0;
  readonly wanted: (hash: string) => boolean;
  readonly #search: RowSearch;
  readonly #counted: Map<Column, Counted>;

  /** Keys that are not `wanted` are passed over. */
  constructor(search: RowSearch, target: Target, wanted: (hash: string) => boolean = () => true) {
    this.target = target;
    this.#search = search;
    this.wanted = wanted;
    const columns = target.tradesIn ?? target.columns;
    this.#counted = new Map(columns.map((column) => [column, { count: 0, rounded: false, kept: [], coverage: 1 }]));
  }

  /** The count of the column that differs most. */
  get most(): number {
    return Math.max(...Array.from(this.#counted.values(), ({ count }) => count));
  }

  async add(part: RowsPart): Promise<void> {
    const found = this.target.tradesIn ? this.#trades(part) : this.#differences(part);
    const { fewKeys, mostListedKeys } = this.#search.session.limits;
    const room = Math.max(2 * fewKeys, mostListedKeys / this.#search.measured.size);
    for (const [column, differences] of found) {
      const counted = this.#counted.get(column) as Counted;
      counted.count += differences.length;
      for (const difference of counted.coverage < 1 ? [] : differences.sort((a, b) => byHash(a.hash, b.hash))) {
        // Copied, since a value that was cut from a page would keep the page in memory.
        if (counted.kept.length < room) counted.kept.push(structuredClone(difference));
        else counted.coverage = Math.min(counted.coverage, placeOf(difference.hash));
      }
      if (differences.length) await this.#search.onDifferences?.(column, differences);
    }
  }

  /** If only a `share` of the hash range was searched, the counts are scaled up from it. */
  settled(share = 1): Settled {
    const findings = [...this.#counted].map(([column, { count, rounded, kept, coverage }]): [Column, Finding] => {
      const total = count && Math.round(count / share);
      const counts = { count: total, traded: this.target.tradesIn ? total : 0, estimated: share < 1 };
      return [column, { differences: kept, ...counts, rounded, coverage: Math.min(coverage, share) }];
    });
    return { target: this.target, findings: new Map(findings) };
  }

  *#sharedKeys(part: RowsPart) {
    for (const entry of part.rows) {
      if (!this.wanted(entry[0])) continue;
      if (onBothSides(entry[1]) || part.largeKey) this.judged++;
      if (isToBeJudged(this.#search.keys, part, entry)) yield entry;
    }
  }

  #difference(hash: string, part: RowsPart, { old, new: next }: Judgement): Difference {
    const rows = part.rows.get(hash) ?? both(() => []);
    const key = shownKey(this.#search.keys.table, rows);
    return { hash, key, old, new: next, copies: part.largeKey?.copies ?? both((side) => rows[side].length) };
  }

  #differences(part: RowsPart): Map<Column, Difference[]> {
    const [column] = this.target.columns as [Column];
    const judged = { rule: column.rule, floor: floorIn(this.#search, column) };
    const index = part.columns.indexOf(column);
    const differences = [];
    for (const [hash, rows] of this.#sharedKeys(part)) {
      const judgement = this.target.judge?.(rows, part.columns) ?? judgeValues(judged, valuesAt(rows, index));
      if (judgement.agreement === 'different') differences.push(this.#difference(hash, part, judgement));
      if (judgement.agreement === 'close') (this.#counted.get(column) as Counted).rounded = true;
    }
    return new Map([[column, differences]]);
  }

  #trades(part: RowsPart): Map<Column, Difference[]> {
    const columns = this.target.columns.map((column) => ({
      column,
      rule: column.rule,
      floor: floorIn(this.#search, column),
      index: part.columns.indexOf(column),
      blamed: this.#counted.has(column),
    }));
    const found = new Map([...this.#counted.keys()].map((column): [Column, Difference[]] => [column, []]));
    for (const [hash, rows] of this.#sharedKeys(part)) {
      if (rows.old.length + rows.new.length === 2 && !part.largeKey) continue;
      const agreeing = this.target.eachAgrees
        ? columns
        : columns.filter((each) => judgeValues(each, valuesAt(rows, each.index)).agreement !== 'different');
      if (agreeing.length < 2) continue;
      const valuesOf = (side: Side) => rows[side].map((row) => agreeing.map(({ index }) => row[index] ?? null));
      for (const [at, judgement] of judgeRows(agreeing, both(valuesOf)).entries()) {
        const differences = judgement.agreement === 'different' && found.get(agreeing[at]?.column as Column);
        if (differences) differences.push({ ...this.#difference(hash, part, judgement), traded: true });
      }
    }
    return found;
  }
}

async function judgeLargeKey(search: RowSearch, tally: Tally, key: LargeKey): Promise<void> {
  const { columns, tradesIn, eachAgrees } = tally.target;
  if (!tally.wanted(key.hash) || key.copies.old === 0 || key.copies.new === 0) return;
  const compared = new Map(columns.map((column) => [column, { rule: column.rule, floor: floorIn(search, column) }]));
  const part = await unpairedRows(search.session, search.keys.table, key, compared, (done) =>
    search.onProgress('large_key', done),
  );
  if (part) await tally.add(part);
  // Among columns that already differ, a trade would add just one key to a count.
  else if (tradesIn && !eachAgrees) tally.judged++;
  else throw new Halt({ kind: 'large_key', rows: Math.max(key.copies.old, key.copies.new) });
}

/** Reads these keys and judges them. Gives the share of the hash range that it read before it had `enough`. */
export async function judgeKeys(
  search: RowSearch,
  tallies: readonly Tally[],
  keys: KeySet,
  enough = () => false,
): Promise<number> {
  const columns = columnsOf(tallies.map(({ target }) => target));
  async function onLargeKey(key: LargeKey) {
    for (const tally of tallies) await judgeLargeKey(search, tally, key);
  }
  for await (const part of readRows(search.session, search.keys, keys, columns, { onLargeKey })) {
    for (const tally of tallies) await tally.add(part);
    if (enough()) return part.done;
    search.onProgress('read_rows', part.done);
  }
  return 1;
}
