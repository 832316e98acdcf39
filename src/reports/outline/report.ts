import { tableDamage } from '../../model/damage.ts';
import { clip, plural } from '../../model/format.ts';
import type { Report, TableResult } from '../../model/result.ts';
import { faultyColumns, finished } from '../../model/verdicts.ts';
import { formatCost } from '../../present/display/cost.ts';
import { oddNames } from '../../present/display/odd-names.ts';
import {
  byTier,
  overallStatus,
  rootGroups,
  runHeadline,
  runTallies,
  statusRank,
  tierCounts,
} from '../../present/display/run-overview.ts';
import { code, nameList, prose } from '../../present/display/sentence.ts';
import { findings } from '../../present/display/table-findings.ts';
import { movement } from '../../present/display/trends.ts';
import {
  type Block,
  fold,
  grid,
  type Limits,
  type Line,
  list,
  paragraph,
  section,
  statusBadge,
  upTo,
  verdictBadge,
} from '../document.ts';
import { firstPage } from './first-page.ts';
import { notesOfPasses, tableDetail } from './table.ts';

export type Outline = { readonly title: Line; readonly blocks: readonly Block[] };

/** `blocks` follow the first page. */
export type ReportOutline = Outline & { readonly firstPage: readonly Block[] };

const LONGEST_ERROR = 100;

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function worstTableFirst(a: TableResult, b: TableResult): number {
  return statusRank(a.status) - statusRank(b.status) || byTier(a.tier, b.tier) || tableDamage(b) - tableDamage(a);
}

function tierSummary(tables: readonly TableResult[], limit: number): Block[] {
  const { head, rows } = tierCounts(tables);
  return upTo(limit, rows, (some) => grid(head, some, head.slice(1)));
}

/** Counts that stay in view however much else is folded or cut. */
function runFacts(tables: readonly TableResult[]): Line[] {
  return [...runTallies(tables), `Cost: ${formatCost(tables.map(({ cost }) => cost))}`].map((text) => [text]);
}

function worstColumn(table: TableResult): Line {
  const [worst] = faultyColumns(table);
  return worst ? [code(worst.name), ' ', verdictBadge(worst.verdict)] : [];
}

function tableGrid(tables: readonly TableResult[], anchors: ReadonlyMap<TableResult, string>): Block[] {
  const rows = tables.map((table) => [
    statusBadge(table.status),
    { ...code(table.name), link: anchors.get(table) },
    String(table.tier ?? ''),
    [
      findings(table),
      ...(!finished(table) && table.error ? prose(`. ${clip(table.error, LONGEST_ERROR)}`, oddNames(table)) : []),
    ],
    worstColumn(table),
    movement(table)?.text ?? '',
  ]);
  return grid(['Status', 'Table', 'Tier', 'Finding', 'Worst column', 'Since the last run'], rows, ['Tier']);
}

function rootCauses(tables: readonly TableResult[], limits: Limits): Block[] {
  const lines = rootGroups(tables).map(
    ({ root, downstream }): Line => [
      code(root),
      ` diverges first, upstream of ${plural(downstream.length, 'differing table')}: `,
      ...nameList(downstream, limits.listedColumns),
    ],
  );
  return section(['Start here'], upTo(limits.listedTables, lines, list));
}

/** Moves the tables that share a root together, the root first, to where the worst of them stood. */
function groupedByRoot(tables: readonly TableResult[]): TableResult[] {
  const groups = new Map<string, TableResult[]>();
  for (const table of tables) {
    const root = table.root ?? table.name;
    const group = groups.get(root) ?? [];
    groups.set(root, root === table.name ? [table, ...group] : [...group, table]);
  }
  return [...groups.values()].flat();
}

function runBlocks(report: Report, limits: Limits): Block[] {
  const tables = report.tables.toSorted(worstTableFirst);
  const passing = tables.filter(({ status }) => status === 'PASS');
  const others = tables.filter(({ status }) => status !== 'PASS');
  const wanted = [...groupedByRoot(others), ...(limits.explainPassing ? passing : [])];
  const anchors = new Map(wanted.slice(0, limits.explainedTables).map((table, index) => [table, `table-${index + 1}`]));
  const overview = (some: readonly TableResult[]) =>
    upTo(limits.listedTables, some, (shown) => tableGrid(shown, anchors));
  const explain = (table: TableResult): Block => ({
    kind: 'section',
    title: [statusBadge(table.status), ' · ', code(table.name)],
    blocks: [paragraph(sentence(findings(table))), ...tableDetail(table, limits)],
    anchor: anchors.get(table),
  });
  const explained = [...anchors.keys()];
  const passingNotes = notesOfPasses(passing);
  const unexplained = wanted.length - explained.length;
  return [
    ...section(
      ['Tables'],
      [
        ...tierSummary(tables, limits.listedTables),
        ...list(runFacts(tables)),
        ...overview(others),
        ...fold(`${plural(passing.length, 'table')} ${passing.length === 1 ? 'passes' : 'pass'}`, overview(passing)),
      ],
    ),
    ...rootCauses(others, limits),
    ...section(['Passed with a note'], upTo(limits.listedTables, passingNotes, list)),
    ...explained.filter(({ status }) => status !== 'PASS').map(explain),
    ...fold('Details of the tables that pass', explained.filter(({ status }) => status === 'PASS').map(explain)),
    ...(unexplained > 0 ? [paragraph(`Details of ${plural(unexplained, 'table')} are not shown.`)] : []),
  ];
}

/** The verdict first, then the page to sign, the summary, and each table from the worst. */
export function outline(report: Report, limits: Limits): ReportOutline {
  const [only, second] = report.tables;
  const status = overallStatus(report);
  const { page, overflow } = firstPage(report, limits);
  if (!only || !status) return { title: ['No table needed comparing'], firstPage: page, blocks: overflow };
  if (second) {
    const title = [statusBadge(status), ` · ${runHeadline(report.tables)}`];
    return { title, firstPage: page, blocks: [...overflow, ...runBlocks(report, limits)] };
  }
  return {
    title: [statusBadge(only.status), ' · ', code(only.name)],
    firstPage: [paragraph(sentence(findings(only))), ...page],
    blocks: [...overflow, ...section(['Details'], limits.explainedTables > 0 ? tableDetail(only, limits) : [])],
  };
}
