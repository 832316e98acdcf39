import type { Side } from '../model/sides.ts';
import type { NumberType } from './column-type.ts';
import type { Dialect } from './dialect.ts';
import type { Grid } from './grid.ts';
import { isNested } from './rule.ts';
import { type Column, KeyedScan, type KeyedTable, type Scan } from './scan.ts';
import { asDouble, double, isIn, type Statement, selectText } from './sql.ts';

export const QUANTILE_STEPS = 32;
export const LONGEST_TEXT = 2000;

export type ProfileRequest = {
  /** A column without grids gets statistics and no checksum. */
  readonly columns: readonly { readonly column: Column; readonly grids: readonly Grid[] }[];
  /** Key hashes left out of the checksums, though not out of the statistics. */
  readonly aside: readonly string[];
  /** The rows behind medians and small distinct counts: by key hash, or at random when keys repeat heavily. */
  readonly sample: { readonly share: number; readonly byKey: boolean };
  /** How many values to bring from each end. */
  readonly extremes: number;
  /** Where the engine cannot bring them in this pass: the rank in the sample of a fence that encloses them. */
  readonly fenceRank: number;
  /** Sums as DOUBLE, for a column whose exact sum overflows. */
  readonly roughSums: boolean;
};

/** The outputs for one column, as text. Lists are joined by commas. */
export type Profile = Partial<
  Record<
    | 'present'
    | 'min'
    | 'max'
    | 'distinct'
    | 'sampleDistinct'
    | 'finite'
    | 'sum'
    | 'absoluteSum'
    | 'quantiles'
    | 'upperMedian'
    | 'nonZeroQuantiles'
    | 'lowest'
    | 'highest'
    | 'lowFence'
    | 'highFence'
    | 'hidden'
    | `digest${number}`,
    string
  >
>;

export type Profiles = { readonly rows: number; readonly lowSum: bigint; readonly profiles: readonly Profile[] };

type Outputs = { [Name in keyof Profile]: string };
type Aggregate = (sql: string) => string;

/** The main pass: statistics and key-bound checksums for a batch of columns, in one row. */
export function profileStatement(table: KeyedTable, side: Side, request: ProfileRequest): Statement<Profiles> {
  const scan = new KeyedScan(table, side);
  const { dialect } = scan;
  const aggregates: string[] = [];
  const aggregate: Aggregate = (sql) => `a${aggregates.push(`${sql} AS a${aggregates.length}`) - 1}`;

  const { share, byKey } = request.sample;
  const sampled = scan.bind(byKey ? scan.inShare(share) : `random() < ${double(share)}`);
  const kept = request.aside.length
    ? ` * ${scan.bind(`CASE WHEN ${isIn(dialect, scan.key.hash, request.aside)} THEN 0 ELSE 1 END`)}`
    : '';
  const checksum = (integer: string) => aggregate(`coalesce(sum((${integer})${kept}), 0)`);

  const perColumn = request.columns.map(({ column, grids }) => {
    const outputs: Outputs = {
      present: aggregate(`count(${scan.stored(column)})`),
      ...(column.rule.kind === 'number'
        ? numberOutputs(scan, column, column.rule.types[side], sampled, request, aggregate)
        : otherOutputs(scan, column, sampled, share, aggregate)),
    };
    const hidden = scan.hiddenByGrid(column);
    if (hidden) outputs.hidden = checksum(hidden);
    for (const [index, grid] of grids.entries()) outputs[`digest${index}`] = checksum(scan.digest([{ column, grid }]));
    return Object.entries(outputs) as [keyof Profile, string][];
  });

  const outputs = [aggregate('count(*)'), aggregate(`sum(${scan.key.low})`), ...perColumn.flat().map(([, sql]) => sql)];
  return {
    purpose: `profile ${request.columns.length === 1 ? request.columns[0]?.column.name : `${request.columns.length} columns`}`,
    sql: `${selectText(dialect, outputs)}\nFROM (SELECT ${aggregates.join(', ')}\nFROM ${scan.from()}) totals`,
    read([row = []]) {
      let next = 2;
      return {
        rows: Number(row[0]),
        lowSum: BigInt(row[1] ?? 0),
        profiles: perColumn.map((entries) =>
          Object.fromEntries(entries.map(([name]) => [name, row[next++] ?? undefined])),
        ),
      };
    },
  };
}

export function finiteValue(scan: Scan, column: Column, type: NumberType): string {
  const value = scan.value(column);
  return type.family === 'float' ? scan.bind(`CASE WHEN ${scan.dialect.isFinite(value)} THEN ${value} END`) : value;
}

export function sumOf(dialect: Dialect, value: string, type: NumberType, rough: boolean): string {
  return type.family === 'exact' && !rough ? dialect.exactSum(value, type) : `sum(${asDouble(value)})`;
}

export function listText(dialect: Dialect, array: string): string {
  return dialect.array.join(dialect.array.map(array, 'x', dialect.text('x')), "','");
}

function numberOutputs(
  scan: Scan,
  column: Column,
  type: NumberType,
  sampled: string,
  { extremes, fenceRank, roughSums }: ProfileRequest,
  aggregate: Aggregate,
): Outputs {
  const { dialect } = scan;
  const { array } = dialect;
  const value = finiteValue(scan, column, type);
  const sorted = aggregate(array.sort(dialect.collect(value, sampled)));
  const size = array.size(sorted);
  const quantiles = (values: string, steps: number) => {
    const position = `1 + ${dialect.divide(`step * (${array.size(values)} - 1)`, String(steps))}`;
    const picked = array.map(array.range(steps), 'step', dialect.text(array.element(values, position)));
    return `CASE WHEN ${array.size(values)} > 0 THEN ${array.join(picked, "','")} END`;
  };

  const outputs: Outputs = {
    sum: aggregate(sumOf(dialect, value, type, roughSums)),
    absoluteSum: aggregate(`sum(abs(${type.family === 'float' ? value : scan.bind(asDouble(value))}))`),
    quantiles: quantiles(sorted, QUANTILE_STEPS),
    upperMedian: `CASE WHEN ${size} > 0 THEN ${array.element(sorted, `1 + ${dialect.divide(size, '2')}`)} END`,
  };
  if (type.family === 'float') outputs.finite = aggregate(`count(${value})`);
  if (column.rule.kind === 'number' && column.rule.whole) {
    outputs.sampleDistinct = array.size(array.distinct(sorted));
  } else {
    // Bound through a one-element list, so that the filter runs once and not for each quantile.
    const nonZero = array.map(array.range(0), 'once', array.filter(sorted, 'x', 'x <> 0'));
    outputs.nonZeroQuantiles = array.element(array.map(nonZero, 'kept', quantiles('kept', 8)), '1');
  }
  if (extremes <= dialect.maxExtremes) {
    outputs.lowest = listText(dialect, aggregate(`min(${value}, ${extremes})`));
    outputs.highest = listText(dialect, aggregate(`max(${value}, ${extremes})`));
  } else if (sampled === scan.bind('TRUE')) {
    outputs.lowest = listText(dialect, array.first(sorted, extremes));
    outputs.highest = listText(dialect, array.first(array.reverse(sorted), extremes));
  } else {
    outputs.lowFence = array.element(sorted, String(fenceRank));
    outputs.highFence = array.element(sorted, String(-fenceRank));
  }
  return outputs;
}

function otherOutputs(scan: Scan, column: Column, sampled: string, share: number, aggregate: Aggregate): Outputs {
  const { dialect } = scan;
  const value = scan.value(column);
  const outputs: Outputs = {
    sampleDistinct: aggregate(dialect.array.size(dialect.array.distinct(dialect.collect(value, sampled)))),
  };
  if (share < 1 && column.rule.kind !== 'boolean') outputs.distinct = aggregate(dialect.approxDistinct(value));
  if (isNested(column.rule)) return outputs;
  const clipped = (sql: string) => (column.rule.kind === 'text' ? `substr(${sql}, 1, ${LONGEST_TEXT})` : sql);
  return { ...outputs, min: clipped(aggregate(`min(${value})`)), max: clipped(aggregate(`max(${value})`)) };
}
