import type { NumberType } from '../../model/column-type.ts';
import { hasFloat, isNested, type NumberRule } from '../../model/rule.ts';
import { otherSide, type Side } from '../../model/sides.ts';
import type { Dialect } from '../dialect.ts';
import { keepsValuesApart, type Quantization } from '../quantization.ts';
import { type Column, KeyedScan, type KeyedTable, type Scan } from '../scan.ts';
import { commaJoined, double, isIn, numberLiteral, type Statement, unpacked, unpackedByColumn } from '../sql.ts';
import { isWritten, typedValue } from '../values.ts';
import { type Figures as FiguresOf, Stacks } from './figures.ts';

export const LONGEST_TEXT = 2000;
const OF_NO_ROWS: Profile = { present: '0', lowest: [], highest: [], sample: () => [] };

/** Numbers beyond which a column's tails lie. Without one, all of its values are sorted. */
export type Fences = { readonly low?: string; readonly high?: string };

export type ProfiledColumn = {
  readonly column: Column;
  /** A checksum for each. */
  readonly quantizations: readonly Quantization[];
  readonly statistics: boolean;
  /** Where only a sample is brought, leaves out the test for NaN and infinities, which then show in the sum. */
  readonly assumeFinite?: boolean;
  /** Asks for the tails of a numeric column, on an engine whose `extremes` cannot give them. */
  readonly fences?: Fences;
  /** Spares `extremes` the values between these. If too few lie beyond one, that tail comes back short. */
  readonly likelyFences?: Required<Fences>;
};

export type ProfileRequest = {
  readonly columns: readonly ProfiledColumn[];
  readonly rows: number;
  readonly uniqueKeys: boolean;
  /** Key hashes left out of the checksums, though not out of the statistics. */
  readonly excluded: readonly string[];
  /** The rows behind medians and small distinct counts: by key hash, or at random when keys repeat heavily. */
  readonly sample: { readonly share: number; readonly byKey: boolean };
  /** How many values to bring from each end, where the engine can and the sample is not the whole table. */
  readonly extremes: number;
  /** Sums as DOUBLE, for a column whose exact sum overflows. */
  readonly roughSums: boolean;
};

type Figure =
  'present' | 'min' | 'max' | 'distinct' | 'finite' | 'sum' | 'absoluteSum' | 'hidden' | `checksum${number}`;
type Figures = FiguresOf<Figure | 'lowest' | 'highest' | 'onLow' | 'onHigh'>;

/** One column's figures as the engine printed them. */
export type Profile = FiguresOf<Figure> & {
  readonly lowest: readonly string[];
  readonly highest: readonly string[];
  /** The sampled values that are not NULL. Of a text, only a hash. */
  readonly sample: () => readonly string[];
};

/** `lowSum` is there if the keys were read. */
export type Profiles = { readonly rows: number; readonly lowSum?: bigint; readonly profiles: readonly Profile[] };

/** The main pass: statistics, tails and key-bound checksums for a batch of columns. */
export function profileStatement(table: KeyedTable, side: Side, request: ProfileRequest): Statement<Profiles> {
  const scan = new KeyedScan(table, side);
  const { dialect } = scan;
  const { columns, excluded, sample, uniqueKeys, extremes } = request;
  const kept = excluded.length
    ? scan.bind(`CASE WHEN ${isIn(dialect, scan.key.hash, excluded)} THEN 0 ELSE 1 END`)
    : undefined;
  scan.hashing.bindWeights?.(scan.key, scan.bind);
  const stacks = new Stacks(
    scan,
    columns,
    ({ quantizations, statistics, assumeFinite, fences, likelyFences }) => [
      quantizations,
      statistics,
      assumeFinite,
      fences && [!fences.low, !fences.high],
      likelyFences,
    ],
    request.rows,
  );

  const perStack = stacks.firsts.map((first) => {
    const { column, quantizations, statistics, fences } = first;
    const { rule } = column;
    const figures: Figures = {};
    if (rule.kind === 'number') {
      const type = rule.types[side];
      if (statistics || !fences) Object.assign(figures, numberFigures(scan, first, rule, request));
      if (fences) Object.assign(figures, tailFigures(scan, stacks, first, type, extremes));
    } else if (statistics) Object.assign(figures, otherFigures(scan, column, sample.share));
    const hidden = (statistics || quantizations.length > 0) && scan.roundedAway(column);
    if (hidden) figures.hidden = `sum(${hidden}${kept ? ` * ${kept}` : ''})`;
    for (const [index, quantization] of quantizations.entries())
      figures[`checksum${index}`] = scan.checksum(column, quantization, uniqueKeys, kept);
    return figures;
  });

  // One aggregate for the whole sample: a filtered one for each column costs more than all the rest together.
  const sampled = stacks.firsts.filter(({ statistics }) => statistics);
  const cells = sampled.map(({ column }) => `coalesce(${dialect.text(sampleValue(scan, column))}, '')`);
  const chosen = sample.byKey ? scan.inShare(sample.share) : scan.bind(`${dialect.random} < ${double(sample.share)}`);
  const sampleRows = cells.length
    ? dialect.collectText(`CASE WHEN ${chosen} THEN ${commaJoined(dialect, cells)} END`, chosen)
    : "''";

  const tailsAlone = columns.every(({ fences, statistics }) => fences && !statistics);
  const select = stacks.select(perStack, ['count(*)', tailsAlone ? "''" : `sum(${scan.key.low})`, sampleRows]);
  const what = columns.length === 1 ? columns[0]?.column.name : `${columns.length} columns`;
  return {
    purpose: tailsAlone ? 'find the tails' : `profile ${what}`,
    sql: select.sql,
    read(rows) {
      const found = select.read(rows);
      const samples = new Map(rows.map(([, , , text]) => [text, unpackedByColumn(text, sampled.length)]));
      const profiles = columns.map((each): Profile => {
        const own = found.get(each);
        if (!own) return OF_NO_ROWS;
        const { lowest, highest, onLow, onHigh, ...figures } = own.figures;
        const place = sampled.indexOf(own.first);
        return {
          ...figures,
          lowest: tailOf(lowest, onLow, each.fences?.low, extremes),
          highest: tailOf(highest, onHigh, each.fences?.high, extremes),
          sample: () => (place === -1 ? [] : (samples.get(own.common[2])?.(place) ?? [])),
        };
      });
      return { rows: Number(rows[0]?.[1] ?? 0), lowSum: tailsAlone ? undefined : BigInt(rows[0]?.[2] ?? 0), profiles };
    },
    ifAgreeing: (rows) => ({
      rows,
      profiles: columns.map(({ fences }) => ({
        ...OF_NO_ROWS,
        ...((fences || extremes <= Math.max(1, dialect.maxExtremes)) && zeroTails(extremes)),
        sample: () => ['0'],
        present: String(rows),
      })),
    }),
  };
}

/** Only what lies beyond a fence is sorted. Values on the fence are counted instead, since half the column may be there. */
function tailFigures(
  scan: Scan,
  stacks: Stacks<ProfiledColumn>,
  first: ProfiledColumn,
  type: NumberType,
  extremes: number,
): Figures {
  const { dialect } = scan;
  const { array } = dialect;
  const value = finiteValue(scan, first.column, type);
  const end = (which: keyof Fences) => {
    const fence =
      first.fences?.[which] &&
      stacks.byLevel(first, ({ fences }) => numberLiteral(dialect, fences?.[which] ?? '', type));
    const sorted = array.sort(dialect.collect(value, fence && `${value} ${which === 'low' ? '<' : '>'} ${fence}`));
    return [
      array.numbersText(array.first(which === 'low' ? sorted : array.reverse(sorted), extremes)),
      fence ? `count(CASE WHEN ${value} = ${fence} THEN 1 END)` : '0',
    ];
  };
  const [[lowest, onLow], [highest, onHigh]] = [end('low'), end('high')];
  return { lowest, onLow, highest, onHigh };
}

function tailOf(beyond: string | undefined, onFence = '0', fence = '', extremes = 0): string[] {
  const values = unpacked(beyond);
  return values.concat(Array(Math.min(Number(onFence), extremes - values.length)).fill(fence));
}

function zeroTails(extremes: number) {
  const zeros = Array<string>(extremes).fill('0');
  return { lowest: zeros, highest: zeros };
}

/** The value to compute with: NULL for text that does not read as the column's type. */
export const typedIn = (scan: Scan, column: Column): string =>
  scan.bind(typedValue(scan, column.rule, scan.stored(column)));

export function finiteValue(scan: Scan, column: Column, type: NumberType): string {
  const value = typedIn(scan, column);
  return type.family === 'float' ? scan.bind(`CASE WHEN ${scan.dialect.isFinite(value)} THEN ${value} END`) : value;
}

export function sumOf({ dialect, bind }: Scan, value: string, type: NumberType, rough: boolean): string {
  return type.family === 'exact' && !rough
    ? dialect.exactSum(value, type, bind)
    : dialect.doubleSum(dialect.asDouble(value));
}

export function absoluteSumOf({ dialect }: Scan, value: string, type: NumberType): string {
  const size = `abs(${dialect.asDouble(value)})`;
  return type.family === 'exact' ? `sum(${size})` : dialect.doubleSum(size);
}

function sampleValue(scan: Scan, column: Column): string {
  const { rule } = column;
  if (rule.kind === 'number') return typedIn(scan, column);
  const word = scan.listWord(column);
  if (word) return word;
  const value = scan.value(column);
  return rule.kind === 'text' || isNested(rule) || isWritten(scan, rule) ? scan.hashing.textWord(value) : value;
}

function numberFigures(
  scan: Scan,
  { column, statistics, assumeFinite, likelyFences }: ProfiledColumn,
  rule: NumberRule,
  { extremes, roughSums, sample }: ProfileRequest,
): Figures {
  const { dialect, side } = scan;
  const type = rule.types[side];
  if (!statistics) {
    // A narrower type may have rounded, and then its sum does not follow from the other side's.
    const follows = type.family === 'float' ? !type.single : !hasFloat(rule) && keepsValuesApart(rule, otherSide(side));
    return follows ? {} : { sum: sumOf(scan, finiteValue(scan, column, type), type, roughSums) };
  }
  const value = assumeFinite && sample.share < 1 ? typedIn(scan, column) : finiteValue(scan, column, type);
  return {
    present: `count(${scan.stored(column)})`,
    sum: sumOf(scan, value, type, roughSums),
    absoluteSum: absoluteSumOf(scan, value, type),
    ...(value !== scan.value(column) && { finite: `count(${value})` }),
    ...(sample.share < 1 && ends(dialect, value, type, extremes, likelyFences)),
  };
}

/** The values at each end, if the engine can bring that many with the other figures. */
function ends(dialect: Dialect, value: string, type: NumberType, count: number, { low, high }: Fences = {}) {
  if (count === 1) return { lowest: `min(${value})`, highest: `max(${value})` };
  if (!dialect.extremes || count > dialect.maxExtremes) return undefined;
  const beyond = (sign: string, fence?: string) =>
    fence ? `CASE WHEN ${value} ${sign} ${numberLiteral(dialect, fence, type)} THEN ${value} END` : value;
  return {
    lowest: dialect.array.numbersText(dialect.extremes('min', beyond('<=', low), count)),
    highest: dialect.array.numbersText(dialect.extremes('max', beyond('>=', high), count)),
  };
}

function otherFigures(scan: Scan, column: Column, share: number): Figures {
  const { kind } = column.rule;
  const value = scan.listWord(column) ?? scan.value(column);
  const end = (which: string) => {
    const sql = `${which}(${typedIn(scan, column)})`;
    return kind === 'text' ? `substr(${sql}, 1, ${LONGEST_TEXT})` : sql;
  };
  return {
    present: `count(${value})`,
    ...(share < 1 && kind !== 'boolean' && { distinct: scan.dialect.approxDistinct(value) }),
    ...(!isNested(column.rule) && { min: end('min'), max: end('max') }),
  };
}
