// Finds the keys that are off a relabelled column's mapping: none, if SQL can prove it, or else by reading every row.
import { SIDES } from '../../../model/sides.ts';
import type { Column } from '../../../queries/scan.ts';
import type { KeySet } from '../../../queries/statements/value-pages.ts';
import type { MeasuredColumn } from '../../statistics/measure.ts';
import { type Finding, NOTHING_FOUND } from '../finding.ts';
import { ALL_KEYS, keySetOf, placeOf } from '../hashes.ts';
import { readRows } from '../read-rows.ts';
import { type ColumnFinding, type RowSearch, type SearchSettings, searchAmong } from '../search.ts';
import { isToBeJudged, Tally } from '../tally.ts';
import { type Beside, judgeKey } from './judge.ts';
import { provenOneToOne } from './prove.ts';
import { Survey, type Surveyed } from './survey.ts';

/** The plain columns that tell the rows of a repeated key apart. */
function tellingColumns({ keys }: SearchSettings, all: readonly ColumnFinding[]): Beside[] {
  if (SIDES.every((side) => keys.duplicates[side].surplus === 0) && !keys.near) return [];
  return all
    .filter(({ column }) => !column.relabelled && !keys.table.key.columns.includes(column))
    .map(({ column, floor, finding }) => ({ column, floor, differs: finding.count > 0 }));
}

async function* partsOf(search: RowSearch, keySet: KeySet, columns: readonly Column[], hashed?: readonly Column[]) {
  const { session, keys } = search;
  if (keys.near) yield keys.near.rows;
  for await (const part of readRows(session, keys, keySet, columns, { hashed })) {
    yield part;
    search.onProgress('mapping', 0.8 * part.done);
  }
}

async function surveyRows(search: RowSearch, columns: readonly Column[], telling: readonly Beside[]) {
  const surveys = columns.map((column) => new Survey(search.session, column));
  const agreeing = telling.flatMap(({ column, differs }) => (differs ? [] : column));
  try {
    for await (const part of partsOf(search, ALL_KEYS, columns, agreeing)) {
      for (const entry of part.rows) {
        if (!isToBeJudged(search.keys, part, entry)) continue;
        for (const survey of surveys) survey.add(entry[0], entry[1], part.columns);
      }
    }
    const surveyed: Surveyed[] = [];
    for (const survey of surveys) {
      const onProgress = (done: number) =>
        search.onProgress('mapping', 0.8 + (0.2 * (surveyed.length + done)) / surveys.length);
      surveyed.push(await survey.finish(onProgress));
    }
    return surveyed;
  } finally {
    for (const survey of surveys) survey.close();
  }
}

type Judged = { readonly column: Column; readonly coverage: number };

/** Judges each column under those of the keys that are in the first `coverage` of the hash range. */
async function judgeAgainstMappings(
  search: RowSearch,
  judged: readonly Judged[],
  all: readonly Beside[],
  keys: KeySet,
) {
  const tallies = judged.map(
    ({ column, coverage }) =>
      new Tally(
        search,
        { columns: [column], judge: (rows, held) => judgeKey(column, all, rows, held) },
        (hash) => coverage === 1 || placeOf(hash) < coverage,
      ),
  );
  for await (const part of partsOf(
    search,
    keys,
    all.map(({ column }) => column),
  )) {
    for (const tally of tallies) await tally.add(part);
  }
  return judged.map(({ column }, at) => tallies[at]?.settled().findings.get(column) as Finding);
}

/** `plain` are the table's other columns, all settled. */
export async function* relabelledFindings(
  settings: SearchSettings,
  relabelled: readonly MeasuredColumn[],
  plain: readonly ColumnFinding[],
): AsyncIterable<ColumnFinding> {
  const search = searchAmong(settings, [...relabelled, ...plain]);
  const measured = (column: Column) => search.measured.get(column) as MeasuredColumn;
  // In one order however they were measured, so that the same rows always get the same blame.
  const columns = relabelled.map(({ column }) => column).sort((a, b) => (a.name < b.name ? -1 : 1));
  search.onProgress('mapping', 0);
  const proven = await provenOneToOne(search, columns);
  for (const column of proven) yield { ...measured(column), finding: NOTHING_FOUND };
  const open = columns.filter((column) => !proven.includes(column));
  if (open.length === 0) return;

  const telling = tellingColumns(search, plain);
  const surveyed = await surveyRows(search, open, telling);
  // Where the count is known, a sample of the keys will do for examples.
  const everyKey = surveyed.some(({ count, coverage }) => count === undefined && coverage < 1);
  const judged = surveyed.map(({ column, coverage }) => ({ column, coverage: everyKey ? 1 : coverage }));
  const keys = everyKey ? ALL_KEYS : keySetOf(surveyed.flatMap(({ suspects }) => suspects));
  const all = [...telling, ...surveyed.map(({ column, mapping }) => ({ column, mapping, floor: 0 }))];
  const findings = await judgeAgainstMappings(search, judged, all, keys);
  for (const [at, { column, mapping, count }] of surveyed.entries()) {
    const found = findings[at] as Finding;
    const coverage = Math.min(found.coverage, judged[at]?.coverage ?? 1);
    yield { ...measured(column), mapping, finding: { ...found, count: count ?? found.count, coverage } };
  }
}

/** Hands every difference in the `wanted` columns to `settings.onDifferences`. */
export async function listOffMapping(
  settings: SearchSettings,
  all: readonly ColumnFinding[],
  wanted: readonly ColumnFinding[],
): Promise<void> {
  const mapped = all.filter(({ mapping }) => mapping).sort((a, b) => (a.column.name < b.column.name ? -1 : 1));
  const judged = wanted.map(({ column }) => ({ column, coverage: 1 }));
  await judgeAgainstMappings(
    searchAmong(settings, all),
    judged,
    [...tellingColumns(settings, all), ...mapped],
    ALL_KEYS,
  );
}
