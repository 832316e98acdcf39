import type { NumberType } from '../../model/column-type.ts';
import { isNested } from '../../model/rule.ts';
import type { Side } from '../../model/sides.ts';
import type { Dialect } from '../dialect.ts';
import type { Quantization } from '../quantization.ts';
import { type Column, KeyedScan, type KeyedTable, type Scan } from '../scan.ts';
import { commaJoined, double, isIn, type Statement, selectText, unpacked, unpackedByColumn } from '../sql.ts';
import { isWritten, typedValue } from '../values.ts';

const LONGEST_TEXT = 2000;
const OF_NO_ROWS: Profile = { present: '0', lowest: [], highest: [], sample: () => [] };

export type ProfiledColumn = {
  readonly column: Column;
  /** A checksum for each. */
  readonly quantizations: readonly Quantization[];
  readonly statistics: boolean;
};

export type ProfileRequest = {
  readonly columns: readonly ProfiledColumn[];
  readonly uniqueKeys: boolean;
  /** Key hashes left out of the checksums, though not out of the statistics. */
  readonly excluded: readonly string[];
  /** The rows behind medians and small distinct counts: by key hash, or at random when keys repeat heavily. */
  readonly sample: { readonly share: number; readonly byKey: boolean };
  /** How many values to bring from each end, where the engine can and the sample is not the whole table. */
  readonly extremes: number;
  /** Leaves out the test for NaN and infinities, which then show in the sum. */
  readonly assumeFinite: boolean;
  /** Sums as DOUBLE, for a column whose exact sum overflows. */
  readonly roughSums: boolean;
};

type Figure =
  'present' | 'min' | 'max' | 'distinct' | 'finite' | 'sum' | 'absoluteSum' | 'lowest' | 'highest' | 'hidden';
type Figures = Partial<Record<Figure | `checksum${number}`, string>>;

/** One column's figures as the engine printed them. */
export type Profile = Omit<Figures, 'lowest' | 'highest'> & {
  readonly lowest: readonly string[];
  readonly highest: readonly string[];
  /** The sampled values that are not NULL. Of a text, only a hash. */
  readonly sample: () => readonly string[];
};

export type Profiles = { readonly rows: number; readonly lowSum: bigint; readonly profiles: readonly Profile[] };

/** Stacks of columns that take the same SQL, as low as they can be while there are about `width` of them. */
function stacksOf(
  columns: readonly ProfiledColumn[],
  { width, maxLevels } = { width: Infinity, maxLevels: 1 },
): ProfiledColumn[][] {
  const kinds = new Map<string, ProfiledColumn[]>();
  for (const each of columns) {
    const kind = JSON.stringify([each.column.rule, each.quantizations, each.statistics]);
    kinds.set(kind, [...(kinds.get(kind) ?? []), each]);
  }
  const atHeight = (height: number) =>
    [...kinds.values()].flatMap((alike) =>
      Array.from({ length: Math.ceil(alike.length / height) }, (_, index) =>
        alike.slice(index * height, (index + 1) * height),
      ),
    );
  let height = 1;
  while (height < maxLevels && atHeight(height).length > Math.max(width, kinds.size + width / 2)) height++;
  return atHeight(height);
}

/** The main pass: statistics and key-bound checksums for a batch of columns. */
export function profileStatement(table: KeyedTable, side: Side, request: ProfileRequest): Statement<Profiles> {
  const scan = new KeyedScan(table, side);
  const { dialect } = scan;
  const { columns, excluded, sample, uniqueKeys } = request;
  const kept = excluded.length
    ? scan.bind(`CASE WHEN ${isIn(dialect, scan.key.hash, excluded)} THEN 0 ELSE 1 END`)
    : undefined;
  const stacks = stacksOf(columns, dialect.stacking);
  const stacked = stacks.length < columns.length;
  const level = stacked ? scan.unstack(stacks.map((stack) => stack.map(({ column }) => column))) : '1';
  const firsts = stacks.map(([first]) => first as ProfiledColumn);

  const perStack = firsts.map(({ column, quantizations, statistics }) => {
    const { rule } = column;
    const figures: Figures =
      rule.kind === 'number'
        ? numberFigures(scan, column, rule.types[side], statistics, request)
        : statistics
          ? otherFigures(scan, column, sample.share)
          : {};
    const hidden = scan.roundedAway(column);
    if (hidden) figures.hidden = `sum(${hidden}${kept ? ` * ${kept}` : ''})`;
    for (const [index, quantization] of quantizations.entries())
      figures[`checksum${index}`] = scan.checksum(column, quantization, uniqueKeys, kept);
    return Object.entries(figures) as [keyof Figures, string][];
  });

  // One aggregate for the whole sample: a filtered one for each column costs more than all the rest together.
  const sampled = firsts.filter(({ statistics }) => statistics);
  const cells = sampled.map(({ column }) => `coalesce(${dialect.text(sampleValue(scan, column))}, '')`);
  const chosen = sample.byKey ? scan.inShare(sample.share) : scan.bind(`${dialect.random} < ${double(sample.share)}`);
  const sampleRows = cells.length
    ? dialect.collectText(`CASE WHEN ${chosen} THEN ${commaJoined(dialect, cells)} END`)
    : "''";

  const outputs = [level, 'count(*)', `sum(${scan.key.low})`, sampleRows, ...perStack.flat().map(([, sql]) => sql)];
  return {
    purpose: `profile ${columns.length === 1 ? columns[0]?.column.name : `${columns.length} columns`}`,
    sql: `${selectText(dialect, outputs)}\nFROM ${scan.from()}${stacked ? ` GROUP BY ${level}` : ''}`,
    read(rows) {
      const profiles = new Map<ProfiledColumn | undefined, Profile>();
      for (const [height, , , sampleText, ...row] of rows) {
        const sampleOf = unpackedByColumn(sampleText, sampled.length);
        for (const [index, stack] of stacks.entries()) {
          const figures: Figures = Object.fromEntries(
            perStack[index]?.map(([name]) => [name, row.shift() ?? undefined]) ?? [],
          );
          const place = sampled.indexOf(stack[0] as ProfiledColumn);
          profiles.set(stack[Number(height) - 1], {
            ...figures,
            lowest: unpacked(figures.lowest),
            highest: unpacked(figures.highest),
            sample: () => (place === -1 ? [] : sampleOf(place)),
          });
        }
      }
      return {
        rows: Number(rows[0]?.[1] ?? 0),
        lowSum: BigInt(rows[0]?.[2] ?? 0),
        profiles: columns.map((column) => profiles.get(column) ?? OF_NO_ROWS),
      };
    },
    ifAgreeing: (rows) => ({
      rows,
      lowSum: 0n,
      profiles: columns.map(() => ({
        ...OF_NO_ROWS,
        ...(request.extremes <= dialect.maxExtremes && zeroTails(request.extremes)),
        present: String(rows),
      })),
    }),
  };
}

export function zeroTails(extremes: number) {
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

export function sumOf(dialect: Dialect, value: string, type: NumberType, rough: boolean): string {
  return type.family === 'exact' && !rough ? dialect.exactSum(value, type) : `sum(${dialect.asDouble(value)})`;
}

function sampleValue(scan: Scan, column: Column): string {
  const { rule } = column;
  if (rule.kind === 'number') return typedIn(scan, column);
  const value = scan.value(column);
  return rule.kind === 'text' || isNested(rule) || isWritten(scan, rule) ? scan.hashing.textWord(value) : value;
}

function numberFigures(
  scan: Scan,
  column: Column,
  type: NumberType,
  statistics: boolean,
  request: ProfileRequest,
): Figures {
  const { dialect } = scan;
  const { extremes, roughSums, assumeFinite, sample } = request;
  if (!statistics) {
    // Narrower types may have rounded, so their sum does not follow from the other side's.
    return type.family === 'float' && !type.single
      ? {}
      : { sum: sumOf(dialect, finiteValue(scan, column, type), type, roughSums) };
  }
  const value = assumeFinite ? typedIn(scan, column) : finiteValue(scan, column, type);
  return {
    present: `count(${scan.stored(column)})`,
    sum: sumOf(dialect, value, type, roughSums),
    absoluteSum: `sum(abs(${dialect.asDouble(value)}))`,
    ...(value !== scan.value(column) && { finite: `count(${value})` }),
    ...(sample.share < 1 &&
      dialect.extremes &&
      extremes <= dialect.maxExtremes && {
        lowest: dialect.array.numbersText(dialect.extremes('min', value, extremes)),
        highest: dialect.array.numbersText(dialect.extremes('max', value, extremes)),
      }),
  };
}

function otherFigures(scan: Scan, column: Column, share: number): Figures {
  const { kind } = column.rule;
  const value = scan.value(column);
  const typed = typedIn(scan, column);
  const clipped = (sql: string) => (kind === 'text' ? `substr(${sql}, 1, ${LONGEST_TEXT})` : sql);
  return {
    present: `count(${value})`,
    ...(share < 1 && kind !== 'boolean' && { distinct: scan.dialect.approxDistinct(value) }),
    ...(!isNested(column.rule) && { min: clipped(`min(${typed})`), max: clipped(`max(${typed})`) }),
  };
}
