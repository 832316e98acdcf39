import { clip, formatCost, formatCount, plural, scopeLabels } from '../../model/format.ts';
import type { Report, Status, TableResult } from '../../model/result.ts';
import { atFault, isMerelyEmpty, worstFirst } from '../../model/verdicts.ts';
import {
  type Block,
  badge,
  code,
  fold,
  grid,
  type Limits,
  type Line,
  list,
  paragraph,
  prose,
  section,
  someNames,
  upTo,
} from '../document.ts';
import { counted, findings, finished, overallStatus, WORST_STATUS_FIRST } from './findings.ts';
import { caveatsOfPasses, changeText, tableDetail } from './table.ts';

export type Outline = { readonly title: Line; readonly blocks: readonly Block[] };

const STATUS_COLUMNS: readonly Status[] = ['PASS', 'WARN', 'FAIL', 'TIMEOUT', 'ERROR'];
const CHANGE_KINDS = ['new', 'worse', 'better', 'fixed'] as const;
const LONGEST_ERROR = 100;

const byTier = (a: number | undefined, b: number | undefined) => (a ?? Number.MAX_VALUE) - (b ?? Number.MAX_VALUE);
const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function worstTableFirst(a: TableResult, b: TableResult): number {
  return WORST_STATUS_FIRST.indexOf(a.status) - WORST_STATUS_FIRST.indexOf(b.status) || byTier(a.tier, b.tier);
}

function origin({ sides, environment, started_at }: Report): Block {
  const started = started_at.replace(/T(\d\d:\d\d)[\d:.]*Z$/, ' $1 UTC');
  const place = environment ? [' · environment ', code(environment)] : [];
  return paragraph('Old: ', code(sides.old), ' · new: ', code(sides.new), ...place, ` · ${started}`);
}

function headline({ tables }: Report): string {
  const count = (...statuses: Status[]) => tables.filter(({ status }) => statuses.includes(status)).length;
  const empty = tables.filter(isMerelyEmpty).length;
  const [differing, unfinished] = [count('FAIL', 'WARN') - empty, count('TIMEOUT', 'ERROR')];
  if (count('PASS') === tables.length) return `all ${plural(tables.length, 'table')} pass`;
  const parts =
    differing > 0 ? [`${counted(differing, 'table', 'differ')}, ${formatCount(count('FAIL'))} blocking`] : [];
  if (empty > 0) parts.push(`${plural(empty, 'table')} with no rows`);
  if (unfinished > 0) parts.push(`${plural(unfinished, 'table')} without a verdict`);
  return [...parts, `${formatCount(count('PASS'))} of ${formatCount(tables.length)} pass`].join('; ');
}

function tierSummary(tables: readonly TableResult[], limit: number): Block[] {
  const tiers = [...new Set(tables.map(({ tier }) => tier))].sort((a, b) => byTier(a, b));
  const row = (tier: number | undefined) => [
    String(tier ?? 'none'),
    ...STATUS_COLUMNS.map((status) =>
      formatCount(tables.filter((table) => table.tier === tier && table.status === status).length),
    ),
  ];
  return upTo(limit, tiers, (some) => grid(['Tier', ...STATUS_COLUMNS], some.map(row), STATUS_COLUMNS));
}

/** Counts that stay in view however much else is folded or cut. */
function runFacts(tables: readonly TableResult[]): Line[] {
  const tally = (label: string, counts: readonly (readonly [string, number])[]): Line[] => {
    const parts = counts.filter(([, count]) => count > 0).map(([what, count]) => `${formatCount(count)} ${what}`);
    return parts.length > 0 ? [[`${label}: ${parts.join(', ')}`]] : [];
  };
  const labels = tables.flatMap(scopeLabels);
  const waivers = tables.flatMap((table) => table.waivers ?? []);
  return [
    ...tally(
      'Since the last run',
      CHANGE_KINDS.map((kind) => [kind, tables.filter(({ change }) => change?.kind === kind).length]),
    ),
    ...tally(
      'Tables',
      ['sampled', 'filtered', 'masked'].map((word) => [word, labels.filter((label) => label.startsWith(word)).length]),
    ),
    ...tally(
      'Waivers',
      ['applied', 'exceeded', 'expired', 'unused'].map((word) => [
        word,
        waivers.filter(({ state }) => state === word).length,
      ]),
    ),
    [`Cost: ${formatCost(tables.map(({ cost }) => cost))}`],
  ];
}

function worstColumn({ columns }: TableResult): Line {
  const [worst] = columns.filter(atFault).sort(worstFirst);
  return worst ? [code(worst.name), ' ', badge(worst.verdict)] : [];
}

function tableGrid(tables: readonly TableResult[], anchors: ReadonlyMap<TableResult, string>): Block[] {
  const rows = tables.map((table) => [
    badge(table.status),
    code(table.name, anchors.get(table)),
    String(table.tier ?? ''),
    [findings(table), ...(!finished(table) && table.error ? prose(`. ${clip(table.error, LONGEST_ERROR)}`) : [])],
    worstColumn(table),
    table.change && table.change.kind !== 'same' ? changeText(table.change) : '',
  ]);
  return grid(['Status', 'Table', 'Tier', 'Finding', 'Worst column', 'Since the last run'], rows, ['Tier']);
}

function rootCauses(tables: readonly TableResult[], limits: Limits): Block[] {
  const downstream = new Map<string, string[]>();
  for (const { name, root } of tables) {
    if (root !== undefined && root !== name) downstream.set(root, [...(downstream.get(root) ?? []), name]);
  }
  const line = ([root, names]: [string, string[]]): Line => [
    code(root),
    ` diverges first, upstream of ${plural(names.length, 'differing table')}: `,
    ...someNames(names, limits.listedColumns),
  ];
  const roots = [...downstream].sort(([, a], [, b]) => b.length - a.length);
  return section(
    ['Start here'],
    upTo(limits.listedTables, roots, (some) => list(some.map(line))),
  );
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
    title: [badge(table.status), ' · ', code(table.name)],
    blocks: [paragraph(sentence(findings(table))), ...tableDetail(table, limits)],
    anchor: anchors.get(table),
  });
  const explained = [...anchors.keys()];
  const passingCaveats = caveatsOfPasses(passing);
  const unexplained = wanted.length - explained.length;
  return [
    origin(report),
    ...tierSummary(tables, limits.listedTables),
    ...list(runFacts(tables)),
    ...overview(others),
    ...fold(`${plural(passing.length, 'table')} ${passing.length === 1 ? 'passes' : 'pass'}`, overview(passing)),
    ...rootCauses(others, limits),
    ...section(['Passed with a caveat'], upTo(limits.listedTables, passingCaveats, list)),
    ...explained.filter(({ status }) => status !== 'PASS').map(explain),
    ...fold('Details of the tables that pass', explained.filter(({ status }) => status === 'PASS').map(explain)),
    ...(unexplained > 0 ? [paragraph(`Details of ${plural(unexplained, 'table')} are not shown.`)] : []),
  ];
}

/** The verdict first, then the summary, then each table from the worst. */
export function outline(report: Report, limits: Limits): Outline {
  const [only, second] = report.tables;
  const status = overallStatus(report);
  if (!only || !status) return { title: ['No table needed comparing'], blocks: [origin(report)] };
  if (second) return { title: [badge(status), ` · ${headline(report)}`], blocks: runBlocks(report, limits) };
  return {
    title: [badge(only.status), ' · ', code(only.name)],
    blocks: [
      paragraph(sentence(findings(only))),
      origin(report),
      ...(limits.explainedTables > 0 ? tableDetail(only, limits) : []),
    ],
  };
}
