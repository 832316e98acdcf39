// One character a row for each of some columns of numbers or times: enough to tell, across two engines, that every row agrees.
import type { Stretch } from '../../model/allowed-gap.ts';
import type { NumberRule, TimeRule } from '../../model/rule.ts';
import type { Side } from '../../model/sides.ts';
import { PRIME } from '../hashing.ts';
import { type Column, type HashRange, KeyedScan, type KeyedTable } from '../scan.ts';
import { asBigint, type Statement, selectText } from '../sql.ts';
import { OFF_THE_RULER, stepOf } from '../tolerance.ts';
import { isWritten, measureOf, unreadText } from '../values.ts';

export const CODE_BITS = 6;
const FIRST_CODE = '0'.charCodeAt(0);

/** With PRIME, it leaves no jump on the ruler that both sums would miss. */
export const SECOND_PRIME = 2_147_483_629;

const WEIGHT_FACTOR = 41_471_563;
const WEIGHT_PRIME = 67_108_859;

/** What a row counts for in its bucket's checksums, by its position from 1. No two positions share a weight. */
export const weightAt = (position: number): number => ((position * WEIGHT_FACTOR) % WEIGHT_PRIME) ** 2 % WEIGHT_PRIME;

export type CodedColumn = {
  readonly column: Column;
  readonly rule: NumberRule | TimeRule;
  readonly allowed: readonly Stretch[];
};

export type CodesRequest = {
  readonly columns: readonly CodedColumn[];
  /** A key's bucket is its hash without this many of the lowest bits. */
  readonly dropBits: number;
  readonly range: HashRange;
  /** Key hashes to leave out. */
  readonly excluded: readonly string[];
  readonly keysRepeat: boolean;
};

export type Bucket = {
  readonly rows: number;
  readonly keyChecksum: string;
  /** Row after row in the order of their key hashes, the lowest bits of each column's step. */
  readonly codes: string;
  /** For each column, the sum of each row's whole step times its weight, modulo PRIME. */
  readonly checksums: readonly number[];
  /** And that of the steps alone, modulo SECOND_PRIME. */
  readonly sums: readonly number[];
};

export function codesStatement(table: KeyedTable, side: Side, request: CodesRequest): Statement<Map<string, Bucket>> {
  const { columns, dropBits, range, excluded, keysRepeat } = request;
  const scan = new KeyedScan(table, side);
  const { dialect, key } = scan;
  scan.within(range);
  scan.without(excluded);
  const steps = columns.map(({ column, rule, allowed }) => {
    const stored = scan.stored(column);
    const measure = measureOf(scan, rule, stored);
    const unread = isWritten(scan, rule) && `${unreadText(scan, rule, stored)} IS NOT NULL`;
    return stepOf(
      scan,
      allowed,
      scan.bind(unread ? `CASE WHEN ${unread} THEN ${OFF_THE_RULER} ELSE ${measure} END` : measure),
    );
  });
  const bucket = scan.bind(dialect.shiftRight(key.hash, dropBits));

  const order = [key.hash, ...(keysRepeat ? steps : [])].join(', ');
  const position = asBigint(`row_number() OVER (PARTITION BY ${bucket} ORDER BY ${order})`);
  const numbered = `SELECT ${[bucket, key.low, ...new Set(steps)].join(', ')}, ${position} AS place\nFROM ${scan.from()}`;
  const mixed = `(place * ${WEIGHT_FACTOR} % ${WEIGHT_PRIME})`;
  const weighted = `SELECT *, ${mixed} * ${mixed} % ${WEIGHT_PRIME} AS weight FROM (${numbered}) numbered`;

  const codes = dialect.concat(
    steps.map((step) => dialect.character(`${FIRST_CODE} + ${dialect.lowBits(step, CODE_BITS)}`)),
  );
  const checksums = steps.map((step) => `sum(${step} % ${PRIME} * weight % ${PRIME}) % ${PRIME}`);
  const sums = steps.map((step) => `sum(${step} % ${SECOND_PRIME}) % ${SECOND_PRIME}`);
  const outputs = [bucket, 'count(*)', `sum(${key.low})`, dialect.concatInOrder(codes, 'place'), ...checksums, ...sums];
  return {
    purpose: 'stream a code for each row',
    sql: `${selectText(dialect, outputs)}\nFROM (${weighted}) weighted GROUP BY ${bucket}`,
    read: (rows) =>
      new Map(
        rows.map(([id, count, keyChecksum, text, ...figures]) => [
          id ?? '',
          {
            rows: Number(count),
            keyChecksum: keyChecksum ?? '',
            codes: text ?? '',
            checksums: figures.slice(0, steps.length).map(Number),
            sums: figures.slice(steps.length).map(Number),
          },
        ]),
      ),
  };
}
