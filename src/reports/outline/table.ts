import { rowsAtStake } from '../../model/damage.ts';
import { formatCount, plural } from '../../model/format.ts';
import type { ColumnResult, TableResult } from '../../model/result.ts';
import { agrees, atFault, finished, hasNoRows, sharesNoKey, worstFirst } from '../../model/verdicts.ts';
import { columnRemarks, differingRows, gapText } from '../../present/display/column-findings.ts';
import { formatCost } from '../../present/display/cost.ts';
import { oddNames } from '../../present/display/odd-names.ts';
import { code, nameList, prose, strong } from '../../present/display/sentence.ts';
import { counted } from '../../present/display/table-findings.ts';
import { tableRemarks } from '../../present/display/table-remarks.ts';
import { formatSeconds } from '../../present/display/time.ts';
import {
  type Block,
  fold,
  grid,
  type Limits,
  type Line,
  list,
  paragraph,
  plainText,
  section,
  upTo,
  verdictBadge,
} from '../document.ts';
import { causeLine, columnDetail } from './column.ts';
import { keyCounts, keyDetail, keyLine } from './keys.ts';

/** Up to this many columns that only follow the row count stay in view. */
const FEW_COLUMNS = 5;
const MOST_CHARTED = 20;
const ESTIMATES: Line = ['A count marked ≈ is an estimate. ', code('--exact'), ' makes it exact.'];

function errorLines(table: TableResult): Line[] {
  const { error, status } = table;
  return error ? [[strong(status === 'TIMEOUT' ? 'Timeout' : 'Error'), ': ', ...prose(error, oddNames(table))]] : [];
}

/** For a report that gives passing tables no sections of their own. A note that they all have is given once. */
export function notesOfPasses(tables: readonly TableResult[]): Line[] {
  const [first, ...rest] = tables;
  const common = first?.notes.filter((note) => rest.length > 0 && rest.every(({ notes }) => notes.includes(note)));
  const own = tables.flatMap((table) => {
    const notes = table.notes.filter((note) => !common?.includes(note));
    return notes.map((note): Line => [code(table.name), ': ', ...prose(note, oddNames(table))]);
  });
  return [...(common ?? []).map((note) => prose(note, first && oddNames(first))), ...own];
}

function facts(table: TableResult): Line[] {
  const { key, tier, blocking } = table;
  const lines: Line[] = [];
  const role = blocking === false ? 'does not block' : 'blocks';
  if (tier !== undefined) lines.push([`Tier ${tier}${blocking === undefined ? '' : `, ${role}`}`]);
  if (key) lines.push(keyLine(key));
  return [...lines, ...tableRemarks(table)];
}

function counts(table: TableResult): Block[] {
  const { rows, key } = table;
  if (hasNoRows(table)) return [];
  if (
    rows &&
    key &&
    [rows.old, rows.new].every((count) => count === key.matched) &&
    !key.estimated &&
    key.null_keys.old === 0
  ) {
    return [paragraph(`Both sides have the same ${plural(key.matched, 'key')}, one row each.`)];
  }
  const lines = [
    ...(rows ? [['rows', formatCount(rows.old), formatCount(rows.new)]] : []),
    ...(key ? keyCounts(key) : []),
  ];
  return grid(['Count', 'Old', 'New'], lines, ['Old', 'New']);
}

function verdictGrid(columns: readonly ColumnResult[]): Block[] {
  const figures = ['Differing rows', 'Sum gap', 'Trimmed gap'];
  const rows = columns.map((column) => [
    code(column.name),
    verdictBadge(column.verdict),
    differingRows(column),
    gapText(column.sum_gap),
    gapText(column.trimmed_gap),
  ]);
  return grid(['Column', 'Verdict', ...figures], rows, figures);
}

function gapChart(columns: readonly ColumnResult[]): Block[] {
  const rows = columns
    .filter(({ sum_gap, trimmed_gap }) => sum_gap || trimmed_gap)
    .slice(0, MOST_CHARTED)
    .map(({ name, sum_gap, trimmed_gap }) => ({ label: name, values: [sum_gap, trimmed_gap] }));
  if (rows.length === 0) return [];
  return [
    { kind: 'chart', chart: { kind: 'bars', title: 'Gap, new against old', series: ['sum', 'trimmed sum'], rows } },
  ];
}

/** A remark that holds for many columns, such as a change of type, is made once. */
function sharedRemarks(columns: readonly ColumnResult[]): Line[] {
  const byText = new Map<string, { remark: Line; names: string[] }>();
  for (const column of columns) {
    for (const remark of columnRemarks(column)) {
      const entry = byText.get(plainText(remark)) ?? { remark, names: [] };
      entry.names.push(column.name);
      byText.set(plainText(remark), entry);
    }
  }
  return [...byText.values()].map(({ remark, names }) => [...nameList(names, FEW_COLUMNS), ': ', ...remark]);
}

function agreeingColumns(table: TableResult, limit: number): Block[] {
  const columns = table.columns.filter(({ verdict }) => agrees(verdict));
  const names = (['rounding', 'equal'] as const).flatMap((verdict) =>
    upTo(
      limit,
      columns.filter((column) => column.verdict === verdict),
      (some) =>
        some.length > 0 ? [paragraph(verdictBadge(verdict), ': ', ...nameList(some.map(({ name }) => name)))] : [],
    ),
  );
  const title = `${counted(columns.length, 'column', 'agree')}${finished(table) ? '' : ' so far'}`;
  return fold(title, [...names, ...upTo(limit, sharedRemarks(columns), list)]);
}

function columnBlocks(table: TableResult, { listedColumns, explainedColumns }: Limits): Block[] {
  const open = table.columns
    .filter(({ verdict }) => !agrees(verdict))
    .sort(worstFirst(rowsAtStake(table), table.columns));
  const followers = open.filter(({ verdict }) => verdict === 'cardinality');
  const own = open.filter(({ verdict }) => verdict !== 'cardinality');
  const folded = followers.length > FEW_COLUMNS;
  const explain = (column: ColumnResult) =>
    section([code(column.name), ' · ', verdictBadge(column.verdict)], columnDetail(column, table));
  const explained = own.slice(0, explainedColumns).flatMap(explain);
  const unexplained = own.length - explained.length;
  const meaning = 'only because rows were added or lost';
  return [
    ...upTo(listedColumns, folded ? own : open, verdictGrid),
    ...(followers.length > 0 && !folded
      ? [paragraph(verdictBadge('cardinality'), `: the totals differ ${meaning}.`)]
      : []),
    ...(open.some(({ estimated }) => estimated) ? [paragraph(...ESTIMATES)] : []),
    ...gapChart(open),
    ...(folded
      ? fold(`${counted(followers.length, 'column', 'differ')} ${meaning}`, upTo(listedColumns, followers, verdictGrid))
      : []),
    ...agreeingColumns(table, listedColumns),
    ...(unexplained > 0 ? [paragraph(`Details of ${plural(unexplained, 'column')} are not shown.`)] : []),
    ...explained,
  ];
}

/** With no key on both sides, only the schemas can say anything about a column. */
function unsharedBlocks(table: TableResult, limits: Limits): Block[] {
  const bySchema = table.columns.filter((column) => atFault(column) || column.old === null);
  const why = hasNoRows(table) ? 'There are no rows' : 'No key is shared';
  return [paragraph(`${why}, so no value was compared.`), ...columnBlocks({ ...table, columns: bySchema }, limits)];
}

/** `caveats` are for a reader who does not see the report's first page. */
export function tableDetail(table: TableResult, limits: Limits, caveats: readonly Line[] = []): Block[] {
  const names = oddNames(table);
  const causes = table.causes.map((cause) => causeLine(cause, names));
  const cost = `Cost: ${formatCost([table.cost])}, ${formatSeconds(table.seconds)}`;
  const lines = [...errorLines(table), ...caveats, ...causes, ...facts(table), [cost]];
  const columns = sharesNoKey(table) ? unsharedBlocks(table, limits) : columnBlocks(table, limits);
  return [...list(lines), ...counts(table), ...(table.key ? keyDetail(table.key, names) : []), ...columns];
}
