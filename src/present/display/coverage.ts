// What a report speaks for, and what it does not.
import { coverageOf, ignoredColumns } from '../../model/coverage.ts';
import { formatCount, plural } from '../../model/format.ts';
import type { ColumnResult, Coverage, Report, SkipReason, TableResult } from '../../model/result.ts';
import { hasNoRows, sharesNoKey, wasCompared } from '../../model/verdicts.ts';
import { code, type Listing, nameList, type Sentence, someOf, strong } from './sentence.ts';

/** Those that should worry a reader come first. */
const REASONS: Record<SkipReason, string> = {
  only_old: 'only in old',
  unfinished: 'without a verdict',
  not_in_config: 'on both sides but not in the config',
  shared_dbt_schema: 'that dbt builds in a schema that both sides share',
  only_new: 'only in new',
  new_dbt_step: 'that dbt builds and the old side lacks',
  other_tier: 'left out by --tier',
  not_named: 'left out by --table',
  unchanged: 'left out by --changed-since',
  passed_before: 'left out by --failed, having passed before',
  not_chosen: 'not chosen this time',
};

const COLUMN_GAPS: Record<string, (column: ColumnResult) => boolean> = {
  'only in old': ({ verdict, types }) => verdict === 'missing' && types.old !== null,
  'only in new': ({ verdict, types }) => verdict === 'missing' && types.old === null,
  'not compared': ({ verdict }) => verdict === 'not_compared',
};

const outOf = ({ compared, total }: Coverage['tables'], noun: string) =>
  `${formatCount(compared)} of ${plural(total, noun)}`;

function extent({ coverage, driftscope_version }: Report, found: Coverage, ignored: number): Sentence {
  const tables = found.listed ? outOf(found.tables, 'table') : plural(found.tables.compared, 'table');
  const within = `, and ${outOf(found.columns, 'column')} in ${found.tables.compared === 1 ? 'it' : 'them'}`;
  const columns = found.columns.total > 0 ? `${within}${ignored > 0 ? ` (${formatCount(ignored)} ignored)` : ''}` : '';
  const counts = `Compared ${tables}${columns}.`;
  if (found.listed) return [counts];
  if (coverage) return [`${counts} `, strong('Coverage is unknown'), ": a side's tables could not be listed."];
  const why = driftscope_version ? 'Other tables were not looked for' : 'Which tables were left out was not recorded';
  return [`${counts} ${why}.`];
}

function skippedLines({ skipped }: Coverage): Listing[] {
  return Object.entries(REASONS).flatMap(([reason, words]): Listing[] => {
    const names = skipped.filter((table) => table.reason === reason).map(({ name }) => name);
    if (names.length === 0) return [];
    return [(most) => [strong(`${plural(names.length, 'table')} ${words}`), ': ', ...nameList(names, most)]];
  });
}

/** Where no row was held against another, that one reason stands for all of the table's columns. */
function wholeTableGap(table: TableResult): string | undefined {
  if (hasNoRows(table)) return 'no rows';
  return sharesNoKey(table) ? 'no shared key' : undefined;
}

function columnLines(tables: readonly TableResult[], several: boolean): Listing[] {
  return Object.entries(COLUMN_GAPS).flatMap(([words, applies]): Listing[] => {
    const found = tables
      .map((table) => ({ table, columns: table.columns.filter(applies) }))
      .filter(({ columns }) => columns.length > 0);
    const count = found.reduce((sum, { columns }) => sum + columns.length, 0);
    const line: Listing = (most) => {
      const said = found.map(({ table, columns }): Sentence => {
        const gap = columns[0]?.verdict === 'not_compared' && wholeTableGap(table);
        const place = several ? [' in ', code(table.name)] : [];
        const names = columns.map(({ name }) => name);
        return gap ? [formatCount(names.length), ...place, ` (${gap})`] : [...nameList(names, most), ...place];
      });
      return [strong(`${plural(count, 'column')} ${words}`), ': ', ...someOf(said, most, '; ')];
    };
    return count > 0 ? [line] : [];
  });
}

/** The counts, then each kind of table or column that was left out. Ignored columns are named with the loosening. */
export function coverageRemarks(report: Report): { readonly extent: Sentence; readonly gaps: Listing[] } {
  const found = coverageOf(report.tables, report.coverage ?? { listed: false, skipped: [] });
  const compared = report.tables.filter(wasCompared);
  return {
    extent: extent(report, found, compared.flatMap(ignoredColumns).length),
    gaps: [...skippedLines(found), ...columnLines(compared, report.tables.length > 1)],
  };
}
