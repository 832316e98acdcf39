import type { ColumnType, ExactType, NumberType, TimeType } from '../model/column-type.ts';
import type { OwnCorners } from './corners/corner.ts';
import type { Hashing } from './hashing.ts';
import type { Bind, LayeredSelect } from './select.ts';
import type { Syntax } from './written/tokens.ts';

/** A column's SQL, and what it holds. */
export type TypedSql = { readonly sql: string; readonly parsed: ColumnType };

/** Aggregates over a column, and how to read it given their answers. */
export type Survey = {
  readonly aggregates: readonly string[];
  settle(answers: readonly (string | null)[]): TypedSql;
};

/** What differs between engines. Arguments and results are SQL text. */
export interface Dialect {
  readonly name: string;
  readonly maxStatementBytes: number;
  /** How it reads quotes and comments. */
  readonly syntax: Syntax;
  /** Its own spellings and rewrites of the corners. Only `driftscope corners` loads them. */
  corners(): Promise<OwnCorners>;

  /** Reads a type as the engine prints it. */
  parseType(spelling: string): ColumnType;
  /** For a type that leaves open what its values are like, such as a decimal with no scale. */
  survey?(column: TypedSql): Survey | undefined;
  /** The value's type, as text that `parseType` reads. */
  typeOf(value: string): string;
  /** An aggregate that keeps its argument's type, for an engine that cannot outer-join a bare NULL. */
  anyValue?(value: string): string;
  /** Whether an error's message says that a number outgrew its type. */
  isOverflow(message: string): boolean;

  identifier(name: string): string;
  string(text: string): string;
  /** False for a struct whose fields are NULL. */
  isNull(value: string): string;
  /** Casts a scalar to the engine's text type, which sorts and compares by its bytes. */
  text(sql: string): string;
  /** The ASCII character with this code. */
  character(code: string): string;
  /** Joins any number of texts. What a NULL among them gives is the engine's own affair. */
  concat(texts: readonly string[]): string;
  /** For every alphabet. */
  lowerCase(text: string): string;
  lowerHex(binary: string): string;
  trimTrailingSpaces(text: string): string;
  /** Takes any of these characters off both ends. */
  trim(text: string, characters: string): string;
  /** Removes the first match. */
  regexRemove(text: string, pattern: string): string;
  /** A condition: all of the text fits the pattern. */
  matches(text: string, pattern: string): string;
  /** The JSON that a value of a type declared to hold it stands for. */
  jsonText(json: string): string;
  /** NULL for text that the type cannot hold. Engines differ in which spellings they take. A float is a DOUBLE. */
  tryCast(text: string, type: NumberType | { readonly family: 'date' }): string;
  /** For an engine that reads text files: a cell as engines print the declared type of the other side, or as its bytes. */
  respelled?(text: string, declared: ColumnType, other: Dialect): string;
  /** It prints bytes as one run of hex digits after this. */
  readonly hexPrefix?: string;

  asDouble(number: string): string;
  /** Casts to a float of 32 bits. */
  asSingle(number: string): string;
  /** NULL for a DOUBLE that no BIGINT holds. */
  tryBigint(double: string): string;
  exactLiteral(digits: string, type: ExactType): string;
  /** `moment` is `YYYY-MM-DD hh:mm:ss[.f]` in UTC. */
  timestampLiteral(moment: string, zoned: boolean): string;
  readonly infinity: string;
  /** Arithmetic on DOUBLEs fails where other engines give an infinity. */
  readonly failsOnOverflow?: true;
  /** A DOUBLE from 0 up to 1, new for each row. */
  readonly random: string;

  xor(a: string, b: string): string;
  lowBits(integer: string, bits: number): string;
  shiftRight(integer: string, bits: number): string;
  /** Integer division, toward zero. */
  divide(a: string, b: string): string;
  /** DOUBLE to a whole DOUBLE, breaking ties as the engine's cast to DECIMAL does. */
  round(double: string): string;
  /** What `round` gives, as a BIGINT. NULL if no BIGINT holds it; one of 19 digits may be NULL too. */
  nearestBigint(double: string): string;
  isFinite(double: string): string;
  isWhole(double: string): string;
  /** An exact DOUBLE. */
  powerOfTwo(exponent: string): string;
  /** The digits of a DECIMAL of up to 18 digits, as a BIGINT. */
  unscaled(decimal: string, scale: number, bind: Bind): string;
  /** A BIGINT count since 1970 UTC: days for a date, else units of the type's last digit. An infinity is ±`INFINITE_TICKS`. */
  ticks(time: string, type: TimeType): string;

  /** An aggregate that does not overflow at 64 bits. As text it may have an exponent. */
  exactSum(value: string, type: ExactType, bind: Bind): string;
  /** An aggregate that is infinite past the largest DOUBLE. */
  doubleSum(double: string): string;
  approxDistinct(value: string): string;
  /** Aggregates the non-null values where `condition` holds into an array. */
  collect(value: string, condition?: string): string;
  /** Aggregates the non-null texts into one, with commas between them. `present` holds where the text is not NULL. */
  collectText(text: string, present?: string): string;
  /** Aggregates texts into one, with nothing between them, in the order of an integer. */
  concatInOrder(text: string, order: string): string;
  /** An aggregate that counts distinct integers in a known range far faster than sorting them would. */
  distinctBetween?(integer: string, min: bigint, max: bigint): string;
  /** An aggregate that counts distinct integers from 0 to 63. */
  distinctBelow64?(integer: string): string;
  /** An aggregate: an array of the `count` lowest or highest values, the most extreme first. */
  extremes?(end: 'min' | 'max', value: string, count: number): string;
  /** The highest `count` that `extremes` takes; 0 without it. */
  readonly maxExtremes: number;

  readonly array: {
    length(array: string): string;
    first(array: string, count: number): string;
    sort(array: string): string;
    reverse(array: string): string;
    map(array: string, variable: string, body: string): string;
    /** The largest `body` of two arrays' elements at one place. NULL if they are empty. */
    largestOfPairs(a: string, b: string, body: (a: string, b: string) => string): string;
    join(texts: string, separator: string): string;
    /** Numbers as text that `unpacked` reads. */
    numbersText(numbers: string): string;
  };
  field(struct: string, name: string): string;
  /** A map as an array. */
  mapEntries(map: string): string;
  /** The key and the value of an element of `mapEntries`. */
  mapEntry(entry: string): readonly [string, string];

  /** Gives each row once for each level. Returns the names of the level, from 1, and of each stack's value on it or NULL. */
  unstack(stacks: readonly (readonly string[])[], select: LayeredSelect): string[];
  /**
   * For an engine that compiles each expression to code, where a statement over many columns takes minutes: columns of
   * one type are stacked and share their expressions.
   */
  readonly stacking?: {
    /** Up to this many columns are quicker side by side. */
    readonly mostUnstacked: number;
    /** How many stacks to aim for, if the columns are all of one type. */
    width(rows: number): number;
    /** The tallest stack that it compiles. */
    readonly maxLevels: number;
  };

  /** For an engine that slows tenfold once a row's code passes a size: how many columns one statement may hash as keys. */
  readonly mostKeyColumns?: number;

  /** The same value, for an engine that would otherwise paste all of its SQL into each filter that names it. */
  opaque?(value: string): string;
  /** Ends a sub-select, for an engine that would otherwise compute its values anew wherever they are named. */
  readonly subSelectEnd?: string;

  /** A query with one BIGINT column, from numbers joined by commas: it parses far faster than a long IN list. */
  numbers(commaSeparated: string): string;
  /** The same IN, for an engine that might make a join of it and go through the whole list for every row. */
  unjoined?(condition: string): string;
  /** From `rows`, which has a column `id`: each repeated `id` with its `surplus` rows. */
  repeated(rows: string): string;

  md5(text: string): string;
  /** The first 60 bits of `md5`'s result, as a BIGINT: the same number on every engine. */
  leadingBits(md5: string): string;
  /** XXH64 with seed 0, as a BIGINT: far cheaper than the other ways to hash these, for when both engines have it. */
  readonly xxhash64?: {
    /** Of its UTF-8. */
    text(text: string): string;
    /** Of its eight bytes, the lowest first. All NaNs have the same. */
    double(double: string): string;
  };
  /** A far cheaper way to hash, for when both sides run on this engine. */
  readonly nativeHashing?: Hashing;
}
