// Pairs the columns that each side of a table has to itself.
import type { SourceColumn } from '../../engine/driver.ts';
import { agreeingRows, mayHoldTheSame, respelled, sharedWords } from '../../engine/suggest/renames.ts';
import { namesMeant, sameName } from '../../model/names.ts';
import { type Both, both, otherSide, SIDES, type Side } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import type { ColumnChange } from '../../model/suggestion.ts';
import type { Baseline, Trials } from './trials.ts';

/** Pairs of columns that one comparison tries. */
const MOST_PAIRS = 100;

/** The stored columns that the other side lacks, and that no setting speaks of. */
function unpairedColumns(spec: TableSpec, stored: Both<readonly SourceColumn[]>): Both<SourceColumn[]> {
  const settings = [spec.columns, spec.columnDefaults].flatMap((each) => Object.entries(each ?? {}));
  const isSet = (side: Side, name: string) =>
    settings.some(([own, { names, sql }]) => (names || sql) && sameName(names?.[side] ?? own, name)) ||
    spec.ignore?.some((setting) => namesMeant(setting, [name]).length > 0);
  return both((side) =>
    stored[side].filter(
      ({ name }) => !isSet(side, name) && !stored[otherSide(side)].some((other) => sameName(other.name, name)),
    ),
  );
}

/** The column goes by its new name, unless the table's settings already use the old one. */
function rename(spec: TableSpec, names: Both<string>): ColumnChange {
  const used = [...(spec.key?.columns ?? []), spec.dateColumn, ...Object.keys(spec.columns ?? {})];
  const side = used.some((name) => sameName(name, names.old)) ? 'new' : 'old';
  return { kind: 'column_name', column: names[otherSide(side)], side, name: names[side] };
}

export function pairedByName(spec: TableSpec, stored: Both<readonly SourceColumn[]>): ColumnChange[] {
  const unpaired = unpairedColumns(spec, stored);
  return respelled(both((side) => unpaired[side].map(({ name }) => name))).map((names) => rename(spec, names));
}

/** Compares each unpaired column with each on the other side, and keeps those that agree with just one. */
export async function pairedByContent(
  trials: Trials,
  { table, changes, facts }: Baseline,
  stored: Both<readonly SourceColumn[]>,
): Promise<ColumnChange[]> {
  const { drivers } = trials.project;
  const spec = trials.specWith(table, changes);
  const unpaired = unpairedColumns(spec, stored);
  const apart = (pair: Both<SourceColumn>) => Math.abs(unpaired.old.indexOf(pair.old) - unpaired.new.indexOf(pair.new));
  const all = unpaired.old.flatMap((old) => unpaired.new.map((next) => ({ old, new: next })));
  const likeness = (pair: Both<SourceColumn>) => sharedWords(both((side) => pair[side].name));
  const overlap = (a: Both<SourceColumn>, b: Both<SourceColumn>) => SIDES.some((side) => a[side] === b[side]);
  const pairs = all
    .filter((pair) => mayHoldTheSame(both((side) => drivers[side].dialect.parseType(pair[side].type))))
    // Renamed columns tend to keep their order.
    .sort((a, b) => apart(a) - apart(b))
    .slice(0, MOST_PAIRS);
  if (pairs.length === 0 || !facts.key?.matched) return [];

  const nameOf = (pair: Both<SourceColumn>) => `${pair.old.name} = ${pair.new.name}`;
  const computed = pairs.map((pair) => {
    const sql = both((side) => pair[side].sql ?? drivers[side].dialect.identifier(pair[side].name));
    return [nameOf(pair), { sql }] as const;
  });
  const { columns, key } = await trials.compareOnly(
    { ...spec, columns: { ...spec.columns, ...Object.fromEntries(computed) } },
    facts.key.columns,
    [],
  );
  const alike = pairs.flatMap((pair) => {
    const trial = columns.find(({ name }) => name === nameOf(pair));
    const rows = trial && agreeingRows(trial, key?.matched ?? 0);
    return rows === undefined ? [] : { pair, rows };
  });
  const hasRival = (own: (typeof alike)[number]) =>
    alike.some((other) => other !== own && other.rows >= own.rows && overlap(other.pair, own.pair));
  // The values of `lat` in `longitude` are a fault, not a new name.
  const isSwap = (pair: Both<SourceColumn>) =>
    all.some((other) => overlap(other, pair) && likeness(other) > likeness(pair));
  return alike
    .filter((each) => !hasRival(each) && !isSwap(each.pair))
    .map(({ pair }) =>
      rename(
        spec,
        both((side) => pair[side].name),
      ),
    );
}
