import type { Report, Status, TableResult } from '../model/result.ts';
import { hasNoRows, noTableHadRows } from '../model/verdicts.ts';
import { findings } from '../present/display/table-findings.ts';
import { caveats } from '../present/display/table-remarks.ts';
import { alignCells, type Measure, measureFor } from './align.ts';
import { type Block, type Limits, plainText, UNLIMITED } from './document.ts';
import { escapeMarkup } from './escape.ts';
import { firstPage } from './outline/first-page.ts';
import { tableDetail } from './outline/table.ts';

/** CI systems cut or refuse very long failure texts. */
const LIMITS: Limits = { ...UNLIMITED, listedColumns: 200, explainedColumns: 20 };

type Element = 'failure' | 'error' | 'skipped' | undefined;
type Case = { readonly table: TableResult; readonly element: Element };

/** JUnit has no warning. `skipped` fails no build, yet does not show a table that differs as green. */
const ELEMENTS: Record<Status, Element> = {
  PASS: undefined,
  WARN: 'skipped',
  FAIL: 'failure',
  TIMEOUT: 'error',
  ERROR: 'error',
};

/** A run that had no row to compare fails the build, as its exit status does. */
function casesOf({ tables }: Report): Case[] {
  const inVain = noTableHadRows(tables);
  return tables.map((table) => ({
    table,
    element: inVain && table.status === 'WARN' && hasNoRows(table) ? 'error' : ELEMENTS[table.status],
  }));
}

function textLines(blocks: readonly Block[], measure: Measure): string[] {
  return blocks.flatMap((block): string[] => {
    switch (block.kind) {
      case 'paragraph':
        return [plainText(block.line), ''];
      case 'list':
        return [...block.items.map((item) => `- ${plainText(item)}`), ''];
      case 'grid': {
        const cells = [block.head, ...block.rows].map((row) => row.map(plainText));
        const flushRight = block.head.map((heading) => block.figures?.includes(heading) ?? false);
        return [...alignCells(cells, flushRight, measure).map((row) => row.join('  ').trimEnd()), ''];
      }
      case 'section':
      case 'fold':
        return [plainText(block.title), ...textLines(block.blocks, measure).map((line) => line && `  ${line}`)];
      default:
        return [];
    }
  });
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeMarkup(String(value))}"`)
    .join('');
}

function totals(cases: readonly Case[]) {
  const count = (wanted: Element) => cases.filter(({ element }) => element === wanted).length;
  const time = cases.reduce((sum, { table }) => sum + table.seconds, 0).toFixed(3);
  return { tests: cases.length, failures: count('failure'), errors: count('error'), skipped: count('skipped'), time };
}

function testCase({ table, element }: Case, classname: string, measure: Measure): string[] {
  const { name, status, error, seconds } = table;
  const message = plainText(`${status}: ${findings(table)}${error ? `. ${error}` : ''}`);
  const text = [message, '', ...textLines(tableDetail(table, LIMITS, caveats(table)), measure)]
    .map(escapeMarkup)
    .join('\n')
    .trimEnd();
  const outcome =
    element === 'failure' || element === 'error'
      ? [`<${element}${attributes({ message, type: status })}>${text}</${element}>`]
      : [...(element ? [`<skipped${attributes({ message })}/>`] : []), `<system-out>${text}</system-out>`];
  return [
    `    <testcase${attributes({ name, classname, time: seconds.toFixed(3) })}>`,
    ...outcome.map((line) => `      ${line}`),
    '    </testcase>',
  ];
}

function properties({ sides, driftscope_version, config }: Report): string[] {
  return Object.entries({ ...sides, driftscope_version, config_sha256: config?.sha256 }).flatMap(([name, value]) =>
    value === undefined ? [] : `      <property${attributes({ name, value })}/>`,
  );
}

function firstPageOutput(report: Report, measure: Measure): string {
  const { page, overflow } = firstPage(report, LIMITS);
  const text = textLines([...page, ...overflow], measure)
    .map(escapeMarkup)
    .join('\n')
    .trimEnd();
  return `    <system-out>${text}</system-out>`;
}

/** A suite for each tier and a test case for each table. The first suite's output is the report's first page. */
export async function junitReport(report: Report): Promise<string> {
  const measure = await measureFor(report);
  const all = casesOf(report);
  const tiers = all.length > 0 ? [...new Set(report.tables.map(({ tier }) => tier))] : [undefined];
  const suites = tiers.flatMap((tier, index) => {
    const cases = all.filter(({ table }) => table.tier === tier);
    const name = ['driftscope', report.environment, tier === undefined ? '' : `tier${tier}`].filter(Boolean).join('.');
    // The JUnit schema allows no zone and no fraction.
    const timestamp = report.started_at.slice(0, 19);
    return [
      `  <testsuite${attributes({ name, ...totals(cases), timestamp })}>`,
      '    <properties>',
      ...properties(report),
      '    </properties>',
      ...cases.flatMap((each) => testCase(each, name, measure)),
      ...(index === 0 ? [firstPageOutput(report, measure)] : []),
      '  </testsuite>',
    ];
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: 'driftscope', ...totals(all) })}>`,
    ...suites,
    '</testsuites>\n',
  ].join('\n');
}
