// The page that someone signs: what was compared, what was not, what was loosened, and what differs.
import { formatCount, plural } from '../../model/format.ts';
import { rankedDifferences } from '../../model/ranking.ts';
import type { RankedDifference, Report } from '../../model/result.ts';
import { coverageRemarks } from '../../present/display/coverage.ts';
import { differenceEffect, differenceName, differenceRows } from '../../present/display/differences.ts';
import { looseningInFull } from '../../present/display/loosening.ts';
import { provenance } from '../../present/display/provenance.ts';
import { code, type Listing } from '../../present/display/sentence.ts';
import { maskingRemark } from '../../present/display/table-remarks.ts';
import { type Block, fold, grid, type Limits, list, paragraph, plainText, section, upTo } from '../document.ts';

/** `overflow` holds in full the lists that the page cuts short. */
export type FirstPage = { readonly page: readonly Block[]; readonly overflow: readonly Block[] };

const NAMES_IN_A_LINE = 6;
const LARGEST_DIFFERENCES = 15;

function differenceGrid(differences: readonly RankedDifference[], several: boolean): Block[] {
  const rows = differences.map((difference) => [
    several ? code(difference.table) : '',
    differenceName(difference),
    differenceRows(difference),
    differenceEffect(difference),
    difference.waived ? 'waived' : '',
  ]);
  return grid(['Table', 'Difference', 'Rows', 'Effect on the total', 'Waiver'], rows, ['Rows']);
}

function differenceParts({ tables }: Report, limits: Limits): FirstPage {
  const all = rankedDifferences(tables);
  const shown = Math.min(LARGEST_DIFFERENCES, limits.listedTables);
  const [largest, rest] = [all.slice(0, shown), all.slice(shown)];
  const asGrid = (some: readonly RankedDifference[]) => differenceGrid(some, tables.length > 1);
  const waived = rest.filter((each) => each.waived).length;
  const more = `And ${formatCount(rest.length)} more${waived > 0 ? `, ${formatCount(waived)} of them waived` : ''}.`;
  return {
    page: section(['Differences, largest first'], [...asGrid(largest), ...(rest.length > 0 ? [paragraph(more)] : [])]),
    overflow: fold(plural(rest.length, 'smaller difference'), upTo(limits.listedColumns, rest, asGrid)),
  };
}

export function firstPage(report: Report, limits: Limits): FirstPage {
  const { extent, gaps } = coverageRemarks(report);
  const loosened = looseningInFull(report.tables);
  const differences = differenceParts(report, limits);
  const few = Math.min(NAMES_IN_A_LINE, limits.listedNames);
  const said = (most: number) => (some: readonly Listing[]) => list(some.map((line) => line(most)));
  const cut = [...gaps, ...loosened.slice(0, limits.listedTables)].filter(
    (line) => plainText(line(few)) !== plainText(line(limits.listedNames)),
  );
  const masking = maskingRemark(report.tables);
  return {
    page: [
      ...list([...provenance(report), ...(masking ? [masking] : [])]),
      ...section(['Coverage'], [paragraph(...extent), ...said(few)(gaps)]),
      ...section(['What loosened the check'], upTo(limits.listedTables, loosened, said(few))),
      ...differences.page,
    ],
    overflow: [...fold('The longer lists', said(limits.listedNames)(cut)), ...differences.overflow],
  };
}
