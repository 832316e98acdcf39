// What is wrong, in a line: the largest damage, its cause and its place.
import { damageAmong, keyDamage, rowsAtStake } from '../../model/damage.ts';
import { writeFigure } from '../../model/figure.ts';
import { formatGap, formatShare, plural, printable } from '../../model/format.ts';
import type { Cause, ColumnResult, KeyFinding, Segment, TableResult } from '../../model/result.ts';
import { atFault, faultyColumns } from '../../model/verdicts.ts';
import { listed } from '../words/lists.ts';
import { counted, inOneLine, type KeyDifference, keyDifferences } from './table-findings.ts';
import { causeName, looseSegments, segmentLabel, segmentMatters } from './why-and-where.ts';

/** `faults` are the ways in which it differs in many tables, for `tableHeadline`. */
export type RecurringColumn = { name: string; tables: number; lead: string; faults: string[] };

/** A cause in brief, and the part of the differences that it explains. */
type Why = { readonly text: string; readonly share: number };

const RECURRING_TABLES = 3;
const NAMED_COLUMNS = 3;
const NAMED_CAUSES = 2;
const MOST = 0.5;

const words = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(' ');
const hedge = (share: number) => (share === 1 ? '' : share > MOST ? 'mostly' : 'partly');
const hedged = (why: Why | undefined) => (why ? words(hedge(why.share), why.text) : '');
const whyOf = (cause: Cause): Why => ({ text: printable(cause.brief ?? causeName(cause)), share: cause.share });

function columnWhy({ verdict, types, causes: [cause] }: ColumnResult): Why | undefined {
  if (verdict === 'missing') return { text: `only in ${types.old === null ? 'new' : 'old'}`, share: 1 };
  return cause && whyOf(cause);
}

/** The same for a column that is wrong in the same way in another table. A load time is off by another span in each. */
function faultOf(column: ColumnResult): string {
  const why = column.causes[0]?.kind === 'time_shift' ? undefined : columnWhy(column);
  return JSON.stringify([column.name.toLowerCase(), why?.text]);
}

/** Adds the slice that holds most of the `differing` rows, if one does. `share` is what `text` owns up to already. */
function placed(text: string, segments: readonly Segment[], differing: number, share = 1): string {
  const segment = segments.find((each) => each.share > MOST && segmentMatters(each, differing));
  if (!segment) return text;
  const where = `where ${segmentLabel(segment)}`;
  if (segment.share === 1 || hedge(share) === 'mostly') return words(text, where);
  return `${text && `${text}, `}mostly ${where}`;
}

/** The cause in a few characters and where: `mostly ×100 where currency = GBP, also +5`. Empty if neither is known. */
export function columnLead(column: ColumnResult): string {
  const why = columnWhy(column);
  const [first, ...others] = column.causes;
  const lead = first?.segments?.length
    ? placed(hedged(why), first.segments, first.share * column.differing_rows, first.share)
    : placed(hedged(why), looseSegments(column), column.differing_rows, why?.share);
  return others.length > 0
    ? `${lead}, also ${listed(
        others.map((cause) => whyOf(cause).text),
        NAMED_CAUSES,
      )}`
    : lead;
}

/** `91% ×100 where currency = GBP · 7% +5 · 2% unexplained` */
export function causesInBrief({ causes, differing_rows, unexplained }: ColumnResult): string {
  const each = causes.map((cause) =>
    placed(`${formatShare(cause.share)} ${whyOf(cause).text}`, cause.segments ?? [], cause.share * differing_rows),
  );
  return [...each, ...(unexplained ? [`${formatShare(unexplained)} unexplained`] : [])].join(' · ');
}

function columnParts(column: ColumnResult, { masked }: TableResult): string[] {
  const { name, verdict, differing_rows, estimated, sum_gap } = column;
  // A result that an earlier release masked still holds its sums. Under `values`, no total shows the difference.
  const gap = !masked && verdict !== 'values' && sum_gap;
  return [
    words(printable(name), columnWhy(column) ? '' : 'differs', columnLead(column)),
    ...(differing_rows > 0 ? [writeFigure(plural(differing_rows, 'row'), estimated)] : []),
    ...(gap && Number.isFinite(gap) ? [`sum ${formatGap(gap)}`] : []),
  ];
}

function explains({ kind, side, columns }: Cause, finding: KeyFinding): boolean {
  if (kind === 'join_fan_out') return finding === `duplicates_${side}`;
  // Hard deletes that name a column are about shared rows.
  return finding === `only_${side}` && !(kind === 'snapshot_hard_deletes' && columns?.length);
}

function keyParts({ text, finding }: KeyDifference, { key, causes }: TableResult): string[] {
  if (!finding || !key) return [text];
  const cause = causes.find((each) => explains(each, finding));
  return [placed(text, key.findings[finding]?.segments ?? [], key[finding]), ...(cause ? [hedged(whyOf(cause))] : [])];
}

function faults(result: TableResult, known?: ReadonlySet<string>): string[] {
  const faulty = faultyColumns(result);
  const worst = faulty.find((column) => !known?.has(faultOf(column)));
  const keys = keyDifferences(result).sort((a, b) => b.rows - a.rows);
  const texts = keys.map(({ text }) => text);
  if (worst && damageAmong(faulty, rowsAtStake(result))(worst) >= keyDamage(result)) {
    const more = faulty.length > 1 ? [plural(faulty.length - 1, 'more column')] : [];
    return [...columnParts(worst, result), ...more, ...texts];
  }
  if (keys[0]) {
    const columns = faulty.length > 0 ? [counted(faulty.length, 'column', 'differ')] : [];
    return [...keyParts(keys[0], result), ...texts.slice(1), ...columns];
  }
  const names = faulty.map(({ name }) => printable(name));
  const [sole] = faulty.length === 1 ? faulty : [];
  return names.length > 0
    ? [`only ${listed(names, NAMED_COLUMNS)}`, ...(sole ? columnParts(sole, result).slice(1) : [])]
    : [];
}

/**
 * `fare ×100 where currency = GBP · 24,833 rows · sum +1640% · 2 more columns`. The `known` faults of recurring columns
 * are pointed out elsewhere and never lead. The table's row count is left to the list that shows this.
 */
export function tableHeadline(result: TableResult, known?: ReadonlySet<string>): string {
  const [error = ''] = result.error?.trim().split(/\r?\n/, 1) ?? [];
  return inOneLine(result, faults(result, known), ' · ', { error: printable(error) || undefined, withRows: false });
}

/** The columns that are at fault in many tables, most first, each with its cause if it is the same in all. */
export function recurringColumns(results: readonly TableResult[]): RecurringColumn[] {
  const found = new Map<
    string,
    { name: string; tables: number; last: number; why?: Why; faults: Map<string, number> }
  >();
  for (const [index, { columns }] of results.entries()) {
    for (const column of columns.filter(atFault)) {
      const why = columnWhy(column);
      const entry = found.get(column.name.toLowerCase()) ?? {
        name: column.name,
        tables: 0,
        last: -1,
        why,
        faults: new Map(),
      };
      found.set(column.name.toLowerCase(), entry);
      if (entry.last !== index) entry.tables++;
      entry.last = index;
      const fault = faultOf(column);
      entry.faults.set(fault, (entry.faults.get(fault) ?? 0) + 1);
      entry.why = why && why.text === entry.why?.text ? (why.share < entry.why.share ? why : entry.why) : undefined;
    }
  }
  return [...found.values()]
    .filter(({ tables }) => tables >= RECURRING_TABLES)
    .sort((a, b) => b.tables - a.tables)
    .map(({ name, tables, why, faults }) => ({
      name,
      tables,
      lead: hedged(why),
      faults: [...faults].flatMap(([fault, count]) => (count >= RECURRING_TABLES ? fault : [])),
    }));
}
