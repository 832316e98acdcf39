// Takes in a relabelled column's rows, and gives its mapping and the keys that may be off it.
import { Halt } from '../../../model/halt.ts';
import { type Both, both, SIDES } from '../../../model/sides.ts';
import type { Raw } from '../../../model/values.ts';
import type { Column } from '../../../queries/scan.ts';
import type { QuerySession } from '../../runner.ts';
import { type KeyRows, valuesAt } from '../fetch-rows.ts';
import { byHash, placeOf } from '../hashes.ts';
import { isVaried, labelsOf } from './judge.ts';
import { idOf, labelOf } from './labels.ts';
import { chooseMapping, type Mapping } from './mapping.ts';
import { PairLog } from './pair-log.ts';

export type Surveyed = {
  readonly column: Column;
  readonly mapping: Mapping;
  /** The keys that may be off the mapping: all of those in the first `coverage` of the hash range. */
  readonly suspects: readonly string[];
  readonly coverage: number;
  /** How many are off it, unless some key has several values and must be read again to tell. */
  readonly count?: number;
};

function counted(labels: readonly Raw[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const label of labels) if (label !== null) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

/** A key's labels in sets that may be partners: those whose rows have the same `likeness`, and then all the rest. */
function alikeSets(labels: Both<readonly Raw[]>, likeness: Both<readonly Raw[]>): Both<Raw[]>[] {
  const sets = new Map<Raw | undefined, Both<Raw[]>>();
  for (const side of SIDES) {
    for (const [row, label] of labels[side].entries()) {
      const set = sets.get(likeness[side][row]) ?? both((): Raw[] => []);
      sets.set(likeness[side][row], set);
      set[side].push(label);
    }
  }
  const isEven = (set: Both<Raw[]>) => set.old.length === set.new.length;
  const uneven = [...sets.values()].filter((set) => !isEven(set));
  return [...[...sets.values()].filter(isEven), both((side) => uneven.flatMap((set) => set[side]))];
}

export class Survey {
  readonly #session: QuerySession;
  readonly #column: Column;
  readonly #log: PairLog;
  #suspects: string[] = [];
  #suspected = 0;
  #coverage = 1;
  #varied = false;
  /** Entries of the log beyond one a row. */
  #guesses = 0;
  #alikeRows = 0;

  constructor(session: QuerySession, column: Column) {
    this.#session = session;
    this.#column = column;
    this.#log = new PairLog(session);
  }

  /** A shared key. Its rows hold the columns `held`, and may end in a hash that tells them apart. */
  add(hash: string, rows: KeyRows, held: readonly Column[]): void {
    const column = this.#column;
    const index = held.indexOf(column);
    const labels = rows.old.length + rows.new.length > 2 ? labelsOf(column, valuesAt(rows, index)) : undefined;
    if (labels && isVaried(labels)) {
      this.#varied = true;
      this.#suspect(hash);
      for (const set of alikeSets(labels, valuesAt(rows, held.length))) this.#addEveryPair(hash, set);
      return;
    }
    const old = labelOf(column, 'old', rows.old[0]?.[index] ?? null);
    const next = labelOf(column, 'new', rows.new[0]?.[index] ?? null);
    if (old !== null && next !== null) {
      this.#log.add(idOf(old), idOf(next), hash, Math.min(rows.old.length, rows.new.length), false);
    } else if (old !== next) this.#suspect(hash);
  }

  async finish(onProgress: (done: number) => void): Promise<Surveyed> {
    const column = this.#column;
    const mapping = await chooseMapping(this.#session, this.#log, onProgress);
    await this.#log.forEach((meeting) => {
      if (!meeting.varied && !mapping.follows(meeting)) this.#suspect(meeting.keyHash);
    });
    this.#keepLowest();
    const count = this.#varied ? undefined : this.#suspected;
    return { column, mapping, suspects: this.#suspects, coverage: this.#coverage, count };
  }

  close(): void {
    this.#log.close();
  }

  /** Nothing says which of these rows belong together, so each value gets a vote for each of the other side's. */
  #addEveryPair(hash: string, set: Both<readonly Raw[]>): void {
    const counts = both((side) => counted(set[side]));
    const guesses = counts.old.size * counts.new.size - set.old.length;
    if (guesses > 0) {
      this.#guesses += guesses;
      this.#alikeRows += set.old.length;
    }
    if (this.#guesses > this.#session.limits.pairedValues) {
      throw new Halt({ kind: 'alike_rows', rows: this.#alikeRows });
    }
    const news = Array.from(counts.new, ([label, rows]) => ({ id: idOf(label), rows }));
    for (const [label, rows] of counts.old) {
      const id = idOf(label);
      for (const next of news) this.#log.add(id, next.id, hash, Math.min(rows, next.rows), true);
    }
  }

  #suspect(hash: string): void {
    this.#suspected++;
    // Written anew, since a hash that was cut from a page would keep the page in memory.
    if (placeOf(hash) < this.#coverage) this.#suspects.push(String(BigInt(hash)));
    if (this.#suspects.length > 2 * this.#session.limits.mostListedKeys) this.#keepLowest();
  }

  #keepLowest(): void {
    const firstDropped = this.#suspects.sort(byHash)[this.#session.limits.mostListedKeys];
    if (firstDropped === undefined) return;
    this.#coverage = placeOf(firstDropped);
    this.#suspects = this.#suspects.filter((hash) => placeOf(hash) < this.#coverage);
  }
}
