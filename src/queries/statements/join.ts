// Statements that read both sides at once, for when one engine can.
import { allowedGaps } from '../../model/allowed-gap.ts';
import {
  allowsGap,
  forgives,
  hasFloat,
  type NumberRule,
  needsReading,
  numberElement,
  type Rule,
  type TimeRule,
} from '../../model/rule.ts';
import { type Both, both, type Side } from '../../model/sides.ts';
import type { Dialect } from '../dialect.ts';
import { FINEST, withCutVariant } from '../quantization.ts';
import { type Column, type HashRange, KeyedScan, type KeyedTable } from '../scan.ts';
import { balanced, double, packed, type Statement, selectText, unpacked } from '../sql.ts';
import { allowedGapAt, surelyTooWide } from '../tolerance.ts';
import { measureOf, unreadText } from '../values.ts';

/** What a joined pair of values comes to. `unsure` is left for the rules in model/agreement.ts. */
const OUTCOME = { equal: 0, close: 1, unsure: 2, different: 3 };

export type JoinRequest = {
  /** Each is judged as one: a single column, or whole rows, which count only under repeated keys. */
  readonly targets: readonly (readonly Column[])[];
  readonly floorOf: (column: Column) => number;
  readonly keysRepeat: boolean;
  /** Key hashes to leave out. */
  readonly excluded: readonly string[];
};

export type Join = {
  /** What each side brings to the join. */
  readonly selects: Both<string>;
  /** The joined rows, as `key_hash` and an outcome for each target, given where those selects can be read. */
  pairs(relations: Both<string>): string;
};

/** A value in the forms in which it is compared: as a DOUBLE, and as parts that are all equal when it agrees. */
type Forms = {
  readonly double?: string;
  /** Beside the DOUBLE, in which text that does not read is NULL: a hash of that text. */
  readonly unread?: string;
  /** Of an array of numbers that may be off by a gap: those, as DOUBLEs. */
  readonly doubles?: string;
  readonly variants: readonly (readonly string[])[];
};

function floatElement(rule: Rule): NumberRule | undefined {
  const element = numberElement(rule);
  return element && hasFloat(element) ? element : undefined;
}

function formsOf(scan: KeyedScan, column: Column): Forms {
  const { rule } = column;
  const element = floatElement(rule);
  if (element) {
    const doubles = scan.dialect.array.map(scan.stored(column), 'item', scan.dialect.asDouble('item'));
    return { doubles: scan.bind(doubles), variants: [] };
  }
  const quantizations = rule.kind === 'number' && hasFloat(rule) ? [] : withCutVariant([rule], FINEST);
  return {
    double: allowsGap(rule) ? scan.bind(measureOf(scan, rule, scan.stored(column))) : undefined,
    unread:
      allowsGap(rule) && rule.written
        ? scan.bind(scan.hashing.textWord(unreadText(scan, rule, scan.stored(column))))
        : undefined,
    // Hashed, so that no collation decides and the join holds no long text.
    variants: quantizations.map((quantization) =>
      scan
        .parts(column, quantization)
        .map(({ as, sql }) => (as === 'text' ? scan.bind(scan.hashing.textWord(sql)) : sql)),
    ),
  };
}

const namesIn = ({ double: value, unread, doubles, variants }: Forms) =>
  [value ?? [], unread ?? [], doubles ?? [], ...variants].flat();
const same = (a: string, b: string) => `(${a} IS NOT DISTINCT FROM ${b})`;

function gapOutcome(dialect: Dialect, rule: NumberRule | TimeRule, floor: number, a: string, b: string): string {
  const larger = `greatest(abs(${a}), abs(${b}))`;
  const [gap, error] = [`abs(${a} - ${b})`, `${larger} * ${double(8 * Number.EPSILON)}`];
  const stretches = allowedGaps(rule, floor);
  const allowed = allowedGapAt(stretches, larger);
  const finite = `coalesce(${dialect.isFinite(a)} AND ${dialect.isFinite(b)}, FALSE)`;
  // An integer may have more digits than its DOUBLE shows.
  const equal = ({ typeNoise }: NumberRule) =>
    `${a} = ${b}${typeNoise > 0 ? '' : ` AND abs(${a}) < ${double(2 ** 53)}`}`;
  return [
    ...(rule.kind === 'number' && hasFloat(rule) ? [`WHEN ${equal(rule)} THEN ${OUTCOME.equal}`] : []),
    `WHEN ${gap} > ${surelyTooWide(stretches, `(abs(${a}) + abs(${b}))`)} THEN ${OUTCOME.different}`,
    `WHEN NOT ${finite} THEN CASE WHEN ${same(a, b)} THEN ${OUTCOME.equal} ELSE ${OUTCOME.different} END`,
    `WHEN ${gap} + ${error} < ${allowed} THEN ${OUTCOME.close}`,
    `WHEN ${gap} - ${error} > ${allowed} THEN ${OUTCOME.different}`,
    `ELSE ${OUTCOME.unsure}`,
  ].join(' ');
}

/** The worst outcome of their elements, which have no floor near zero. */
function arraysOutcome(dialect: Dialect, element: NumberRule, a: string, b: string): string {
  const { length, largestOfPairs } = dialect.array;
  const worst = largestOfPairs(a, b, (one, other) => `CASE ${gapOutcome(dialect, element, 0, one, other)} END`);
  const alike = `WHEN ${length(a)} = ${length(b)} THEN coalesce(${worst}, ${OUTCOME.equal})`;
  return `CASE ${alike} WHEN ${a} IS NULL AND ${b} IS NULL THEN ${OUTCOME.equal} ELSE ${OUTCOME.different} END`;
}

function outcomeOf(dialect: Dialect, { rule }: Column, floor: number, forms: Both<Forms>): string {
  const element = floatElement(rule);
  if (element) return arraysOutcome(dialect, element, `o.${forms.old.doubles}`, `n.${forms.new.doubles}`);
  const equal = forms.old.variants.map((parts, variant) => {
    const tests = parts.map((part, at) => same(`o.${part}`, `n.${forms.new.variants[variant]?.[at]}`));
    return `WHEN ${tests.join(' AND ')} THEN ${OUTCOME.equal}`;
  });
  const otherwise = allowsGap(rule)
    ? gapOutcome(dialect, rule, floor, `o.${forms.old.double}`, `n.${forms.new.double}`)
    : `ELSE ${needsReading(rule) ? OUTCOME.unsure : OUTCOME.different}`;
  const unread = forms.old.unread
    ? [`WHEN NOT ${same(`o.${forms.old.unread}`, `n.${forms.new.unread}`)} THEN ${OUTCOME.different}`]
    : [];
  return `CASE ${[...equal, ...unread, otherwise].join(' ')} END`;
}

function sideOfJoin(table: KeyedTable, side: Side, request: JoinRequest, range: HashRange | undefined) {
  const scan = new KeyedScan(table, side);
  const { id, hash } = scan.key;
  if (range) scan.within(range);
  scan.without(request.excluded);
  // Noise can put two rows in another order on each side, so the columns that may have some count last.
  const columns = [...new Set(request.targets.flat())].sort((a, b) => +forgives(a.rule) - +forgives(b.rule));
  const forms = new Map(columns.map((column) => [column, formsOf(scan, column)]));
  const values = [...new Set([...forms.values()].flatMap(namesIn))];
  // Not every engine can sort arrays that hold a NULL.
  const order = values.filter((name) => ![...forms.values()].some(({ doubles }) => doubles === name));
  const copies = [
    `row_number() OVER (PARTITION BY ${id} ORDER BY ${[...order, hash].join(', ')}) AS copy`,
    `count(*) OVER (PARTITION BY ${id}) AS copies`,
  ];
  const outputs = [`${id} AS key_id`, `${hash} AS key_hash`, ...values, ...(request.keysRepeat ? copies : [])];
  return { forms, sql: `SELECT ${outputs.join(', ')}\nFROM ${scan.from()}` };
}

/** The rows under a repeated key are paired in order. That can show that they agree, but never that they differ. */
export function joinOf(table: KeyedTable, request: JoinRequest, range?: HashRange): Join {
  const { targets, floorOf, keysRepeat } = request;
  const sides = both((side) => sideOfJoin(table, side, request, range));
  const outcomes = targets.map((columns, index) => {
    const each = columns.map((column) =>
      outcomeOf(
        table.dialects.old,
        column,
        floorOf(column),
        both((side) => sides[side].forms.get(column) as Forms),
      ),
    );
    const oneToOne = 'o.copies + n.copies = 2';
    if (each.length > 1) {
      const open = balanced(
        each.map((outcome) => `${outcome} >= ${OUTCOME.unsure}`),
        'OR',
      );
      return `CASE WHEN NOT ${oneToOne} AND ${open} THEN ${OUTCOME.unsure} ELSE ${OUTCOME.equal} END AS t${index}`;
    }
    const most = `CASE WHEN ${oneToOne} THEN ${OUTCOME.different} ELSE ${OUTCOME.unsure} END`;
    return `${keysRepeat ? `least(${each[0]}, ${most})` : each[0]} AS t${index}`;
  });
  const on = `o.key_id = n.key_id${keysRepeat ? ' AND o.copy = n.copy' : ''}`;
  return {
    selects: both((side) => sides[side].sql),
    pairs: (relations) =>
      `(SELECT o.key_hash, ${outcomes.join(', ')}\nFROM ${relations.old} o JOIN ${relations.new} n ON ${on}) pairs`,
  };
}

export type Outcomes = {
  readonly different: number;
  readonly unsure: number;
  readonly close: number;
  /** The lowest and the highest hash among the first two kinds: all of them, if there are no more than two. */
  readonly ends: readonly string[];
};

export function outcomeCountsStatement(
  dialect: Dialect,
  pairs: string,
  targets: number,
): Statement<{ readonly pairs: number; readonly outcomes: readonly Outcomes[] }> {
  const kinds = ['different', 'unsure', 'close'] as const;
  const figures = Array.from({ length: targets }, (_, index) => [
    ...kinds.map((kind) => `count(CASE WHEN t${index} = ${OUTCOME[kind]} THEN 1 END)`),
    ...['min', 'max'].map((end) => `${end}(CASE WHEN t${index} >= ${OUTCOME.unsure} THEN key_hash END)`),
  ]);
  return {
    purpose: 'join the two sides',
    sql: `${selectText(dialect, ['count(*)', ...figures.flat()])}\nFROM ${pairs}`,
    read: ([row = []]) => ({
      pairs: Number(row[0]),
      outcomes: figures.map(({ length }, index) => {
        const [different, unsure, close, ...ends] = row.slice(1 + length * index, 1 + length * (index + 1));
        const hashes = [...new Set(ends)].filter((hash) => hash !== null);
        return { different: Number(different), unsure: Number(unsure), close: Number(close), ends: hashes };
      }),
    }),
  };
}

export type JoinedKeys = { readonly different: string[]; readonly unsure: string[] };

/** For each target, the hashes of the keys that are unsure, and of those that differ below its bound. */
export function joinedKeysStatement(
  dialect: Dialect,
  pairs: string,
  bounds: readonly bigint[],
  groups: number,
): Statement<JoinedKeys[]> {
  const tests = bounds.flatMap((bound, index) => [
    `t${index} = ${OUTCOME.different} AND key_hash < ${bound}`,
    `t${index} = ${OUTCOME.unsure}`,
  ]);
  const lists = tests.map((test) => packed(dialect, [`CASE WHEN ${test} THEN key_hash END`]));
  return {
    purpose: 'list differing rows',
    sql: `${selectText(dialect, lists)}\nFROM ${pairs} GROUP BY key_hash % ${groups}`,
    read: (rows) =>
      bounds.map((_, index) => ({
        different: rows.flatMap((row) => unpacked(row[2 * index])),
        unsure: rows.flatMap((row) => unpacked(row[2 * index + 1])),
      })),
  };
}
