import type { ColumnType } from '../model/column-type.ts';
import type { Rule } from '../model/rule.ts';
import { type Both, otherSide, type Side } from '../model/sides.ts';
import { canonical, listWord, roundedAway } from './canonical.ts';
import type { Dialect } from './dialect.ts';
import { type Canonical, HALF_RANGE, type Hashing, type KeyHash } from './hashing.ts';
import { combineDigests } from './mixing.ts';
import { portableHashing } from './portable-hashing.ts';
import { FINEST, type Quantization } from './quantization.ts';
import { type Bind, LayeredSelect } from './select.ts';
import { isIn } from './sql.ts';
import { plainValue } from './values.ts';

/** A column that both sides have and that can be compared. `sql` reads it from each side's relation. */
export type Column = {
  readonly name: string;
  readonly rule: Rule;
  readonly sql: Both<string>;
  /** Set when its values need only map one to one. `sql` reads them as text, and these are the types that they had. */
  readonly relabelled?: Both<ColumnType>;
};

export type Key = { readonly columns: readonly Column[]; readonly quantization: Quantization };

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

/** Columns that are checksummed as one, each with its own quantization. */
export type ChecksumColumns = readonly { readonly column: Column; readonly quantization: Quantization }[];

/** Key hashes from `from` up to, but not including, `to`. */
export type HashRange = { readonly from: bigint; readonly to: bigint };

export const HASH_BITS = 60;
export const ALL_HASHES: HashRange = { from: 0n, to: 2n ** BigInt(HASH_BITS) };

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
    this.#select = new LayeredSelect(
      fromClause(table.relations[side], table.conditions[side]),
      this.dialect.subSelectEnd,
    );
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
    const [level = '', ...values] = this.spread(reads);
    for (const [index, [first]] of stacks.entries()) this.#stacked.set(first as Column, values[index] as string);
    return level;
  }

  /** Turns each row into one row for each place in these lists. Returns the place, counted from 1, and each list's value. */
  spread(stacks: readonly (readonly string[])[]): string[] {
    return this.dialect.unstack(stacks, this.#select);
  }

  /** An integer that tells the column's arrays apart, where that is far cheaper than their text. */
  listWord(column: Column): string | undefined {
    return listWord(this, column.rule, this.stored(column), FINEST);
  }

  value(column: Column): string {
    return this.bind(plainValue(this, column.rule, this.stored(column)));
  }

  roundedAway(column: Column): string | undefined {
    return roundedAway(this, column.rule, this.stored(column));
  }

  parts(column: Column, quantization: Quantization): Canonical[] {
    return canonical(this, column.rule, this.stored(column), quantization);
  }

  hashOf({ columns, quantization }: Key): KeyHash {
    const parts = columns.flatMap((column) => this.parts(column, quantization));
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

  within({ from, to }: HashRange): void {
    if (from > ALL_HASHES.from) this.where(`${this.key.hash} >= ${from}`);
    if (to < ALL_HASHES.to) this.where(`${this.key.hash} < ${to}`);
  }

  without(hashes: readonly string[]): void {
    if (hashes.length) this.where(`NOT (${isIn(this.dialect, this.key.hash, hashes)})`);
  }

  digest(columns: ChecksumColumns): string {
    const digests = columns.map(({ column, quantization }) =>
      this.hashing.digest(this.key, this.parts(column, quantization), this.bind),
    );
    return combineDigests(this.dialect, digests, this.bind);
  }

  /** An aggregate over all rows but those where `kept` is 0. */
  checksum(column: Column, quantization: Quantization, unique: boolean, kept?: string): string {
    const parts = this.parts(column, quantization);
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
