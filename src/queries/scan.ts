import type { Rule } from '../model/rule.ts';
import { type Both, otherSide, type Side } from '../model/sides.ts';
import { canonical, hiddenByGrid } from './canonical.ts';
import type { Dialect } from './dialect.ts';
import { HALF_RANGE, type Hashing, type KeyHash } from './hashing.ts';
import { combineDigests } from './mixing.ts';
import { portableHashing } from './portable-hashing.ts';
import type { Quantization } from './quantization.ts';
import { type Bind, LayeredSelect } from './select.ts';
import { plainValue } from './values.ts';

/** A column that both sides have and that can be compared. `sql` reads it from each side's relation. */
export type Column = { readonly name: string; readonly rule: Rule; readonly sql: Both<string> };

export type Key = { readonly columns: readonly Column[]; readonly grid: Quantization };

export type Table = {
  readonly dialects: Both<Dialect>;
  readonly relations: Both<string>;
  readonly conditions: Both<readonly string[]>;
};

export type KeyedTable = Table & {
  readonly key: Key;
  /** The share of keys to keep. */
  readonly sample?: number;
};

/** Columns that are checksummed as one, each on its grid. */
export type Track = readonly { readonly column: Column; readonly grid: Quantization }[];

const SAMPLE_STEPS = 1_000_003;

/** One pass over one side of a table. Its methods return the names of the values that they add to the pass. */
export class Scan {
  readonly dialect: Dialect;
  readonly side: Side;
  readonly hashing: Hashing;
  readonly bind: Bind;
  readonly #select: LayeredSelect;
  readonly #stacked = new Map<Column, string>();

  constructor(table: Table, side: Side) {
    this.side = side;
    this.dialect = table.dialects[side];
    const other = table.dialects[otherSide(side)];
    this.hashing = (this.dialect === other && other.nativeHashing) || portableHashing(this.dialect, other);
    this.#select = new LayeredSelect(fromClause(table.relations[side], table.conditions[side]));
    this.bind = this.#select.bind;
  }

  stored(column: Column): string {
    return this.#stacked.get(column) ?? this.#select.read(column.sql[this.side]);
  }

  /**
   * Turns each row into one row for each level of the stacks, and returns the level, counted from 1. From then on, the
   * first column of a stack stands for whichever of its columns is on that level.
   */
  unstack(stacks: readonly (readonly Column[])[]): string {
    const reads = stacks.map((stack) => stack.map((column) => this.stored(column)));
    const [level = '', ...values] = this.#select.multiply(
      1 + stacks.length,
      (names) => this.dialect.stacking?.unstack(reads, names) ?? '',
    );
    for (const [index, [first]] of stacks.entries()) this.#stacked.set(first as Column, values[index] as string);
    return level;
  }

  value(column: Column): string {
    return this.bind(plainValue(this, column.rule, this.stored(column)));
  }

  hiddenByGrid(column: Column): string | undefined {
    return hiddenByGrid(this, column.rule, this.stored(column));
  }

  hashOf({ columns, grid }: Key): KeyHash {
    const parts = columns.flatMap((column) => canonical(this, column.rule, this.stored(column), grid));
    const identity = this.hashing.identify(parts, this.bind);
    const id = this.bind(identity.id);
    const hash = this.bind(identity.hashOf(id));
    const high = this.bind(this.dialect.shiftRight(hash, 30));
    return { ...identity, id, hash, high, low: this.bind(this.dialect.lowBits(hash, 30)) };
  }

  where(condition: string): void {
    this.#select.where(condition);
  }

  protected keepFiltersAbove(name: string): void {
    if (this.dialect.opaque) this.#select.barrier(name, this.dialect.opaque);
  }

  from(): string {
    return this.#select.from();
  }
}

export class KeyedScan extends Scan {
  readonly key: KeyHash;

  constructor(table: KeyedTable, side: Side) {
    super(table, side);
    this.key = this.hashOf(table.key);
    this.keepFiltersAbove(this.key.hash);
    if (table.sample !== undefined && table.sample < 1) {
      // Not a range of `high`, which later steps need to be evenly filled.
      this.where(`${this.key.hash} % ${SAMPLE_STEPS} < ${Math.ceil(table.sample * SAMPLE_STEPS)}`);
    }
  }

  /** Holds for about `share` of the keys, the same ones on both sides. A larger share includes a smaller one. */
  inShare(share: number): string {
    return share >= 1 ? 'TRUE' : `${this.key.high} < ${highLimit(share)}`;
  }

  digest(track: Track): string {
    const digests = track.map(({ column, grid }) =>
      this.hashing.digest(this.key, canonical(this, column.rule, this.stored(column), grid), this.bind),
    );
    return combineDigests(this.dialect, digests, this.bind);
  }

  /** An aggregate over all rows but those where `kept` is 0. */
  checksum(column: Column, grid: Quantization, unique: boolean, kept?: string): string {
    const parts = canonical(this, column.rule, this.stored(column), grid);
    if (unique) return this.hashing.checksumOfUnique(this.key, parts, kept, this.bind);
    return `sum(${this.hashing.digest(this.key, parts, this.bind)}${kept ? ` * ${kept}` : ''})`;
  }
}

export function highLimit(share: number): number {
  return Math.ceil(share * HALF_RANGE);
}

/** The line breaks keep a trailing comment in a user's condition from swallowing what follows. */
export function fromClause(relation: string, conditions: readonly string[]): string {
  return `${relation} t${conditions.length ? ` WHERE ${conditions.map((sql) => `(${sql}\n)`).join(' AND ')}` : ''}`;
}
