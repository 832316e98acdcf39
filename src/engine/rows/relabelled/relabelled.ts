// Finds the keys that are off a relabelled column's mapping: none, if SQL can prove it, or else by reading rows.
import { SIDES } from '../../../model/sides.ts';
import type { Column } from '../../../queries/scan.ts';
import type { KeySet } from '../../../queries/statements/value-pages.ts';
import { mostRows } from '../../keys/key-summary.ts';
import type { CheckedColumn } from '../../statistics/batch.ts';
import { withKey } from '../fetch-rows.ts';
import { type Finding, NOTHING_FOUND } from '../finding.ts';
import { ALL_KEYS, keySetOf, placeOf } from '../hashes.ts';
import { bytesPerRow } from '../pages.ts';
import { type RowsPart, readRows } from '../read-rows.ts';
import { byName, type ColumnFinding, type RowSearch, type SearchSettings, searchAmong } from '../search.ts';
import { isToBeJudged, Tally } from '../tally.ts';
import { compareGroupings, withoutSoundValues } from './groupings.ts';
import { type Beside, judgeKey } from './judge.ts';
import { Survey, type Surveyed } from './survey.ts';

/** Up to this many pages are read whole, since narrowing them down takes as many scans. */
const FEW_PAGES = 2;
/** The share of the progress that goes to reading rows. */
const READING = 0.8;

/** The plain columns that tell the rows of a repeated key apart. */
function tellingColumns({ keys }: SearchSettings, all: readonly ColumnFinding[]): Beside[] {
  if (SIDES.every((side) => keys.duplicates[side].surplus === 0) && !keys.near) return [];
  return all
    .filter(({ column }) => !column.relabelled && !keys.table.key.columns.includes(column))
    .map(({ column, floor, finding }) => ({ column, floor, differs: finding.count > 0 }));
}

/** The rows that were read, after those whose keys match only nearly. */
async function* withNearRows(search: RowSearch, parts: AsyncIterable<RowsPart>): AsyncIterable<RowsPart> {
  if (search.keys.near) yield search.keys.near.rows;
  for await (const part of parts) {
    yield part;
    search.onProgress('mapping', READING * part.done);
  }
}

async function surveyRows(search: RowSearch, columns: readonly Column[], parts: AsyncIterable<RowsPart>) {
  const surveys = columns.map((column) => new Survey(search.session, column));
  try {
    for await (const part of withNearRows(search, parts)) {
      for (const entry of part.rows) {
        if (!isToBeJudged(search.keys, part, entry)) continue;
        for (const survey of surveys) survey.add(entry[0], entry[1], part.columns);
      }
    }
    const surveyed: Surveyed[] = [];
    const onProgress = (done: number) =>
      search.onProgress('mapping', READING + ((1 - READING) * (surveyed.length + done)) / surveys.length);
    for (const survey of surveys) surveyed.push(await survey.finish(onProgress));
    return surveyed;
  } finally {
    for (const survey of surveys) survey.close();
  }
}

/** Surveys the columns that can do without reading every row, up to the first that cannot. */
async function surveyNarrowly(search: RowSearch, columns: readonly Column[]): Promise<Surveyed[]> {
  const { session, keys } = search;
  const surveyed: Surveyed[] = [];
  for (const column of columns) {
    const rowBytes = await bytesPerRow(session, keys, withKey(keys.table, [column]), ALL_KEYS);
    const large = mostRows(keys) * rowBytes > FEW_PAGES * session.limits.pageBytes;
    const source = large && (await withoutSoundValues(search, column));
    if (!source) break;
    const parts = readRows(session, source, ALL_KEYS, [column], { partOfTable: { rowBytes } });
    const [found] = await surveyRows(search, [column], parts);
    // The checksums differed, so a pass must rest on every row.
    if (!found?.count) break;
    surveyed.push(found);
  }
  return surveyed;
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
  const columns = all.map(({ column }) => column);
  for await (const part of withNearRows(search, readRows(search.session, search.keys, keys, columns))) {
    for (const tally of tallies) await tally.add(part);
  }
  return judged.map(({ column }, at) => tallies[at]?.settled().findings.get(column) as Finding);
}

/** `plain` are the table's other columns, all settled. */
export async function* relabelledFindings(
  settings: SearchSettings,
  relabelled: readonly CheckedColumn[],
  plain: readonly ColumnFinding[],
): AsyncIterable<ColumnFinding> {
  const search = searchAmong(settings, [...relabelled, ...plain]);
  const measured = (column: Column) => search.measured.get(column) as CheckedColumn;
  const columns = relabelled.toSorted(byName).map(({ column }) => column);
  search.onProgress('mapping', 0);
  const { proven, regrouped } = await compareGroupings(search, columns);
  for (const column of proven) yield { ...measured(column), finding: NOTHING_FOUND };
  const open = columns.filter((column) => !proven.includes(column));
  if (open.length === 0) return;

  const telling = tellingColumns(search, plain);
  const surveyed = await surveyNarrowly(search, regrouped.length === open.length ? open : []);
  const rest = open.slice(surveyed.length);
  if (rest.length) {
    const hashed = telling.flatMap(({ column, differs }) => (differs ? [] : column));
    const parts = readRows(search.session, search.keys, ALL_KEYS, rest, { hashed });
    surveyed.push(...(await surveyRows(search, rest, parts)));
  }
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
  const mapped = all.filter(({ mapping }) => mapping).sort(byName);
  const judged = wanted.map(({ column }) => ({ column, coverage: 1 }));
  await judgeAgainstMappings(
    searchAmong(settings, all),
    judged,
    [...tellingColumns(settings, all), ...mapped],
    ALL_KEYS,
  );
}
