// Patterns of the whole table. To add one, list it in TABLE_PATTERNS and `TablePatterns`, and word it in `present`.

import { ascending, orderOf } from '../../../model/agreement.ts';
import type { CauseFacts } from '../../../model/causes.ts';
import { otherSide, SIDES, type Side } from '../../../model/sides.ts';
import { type Raw, show } from '../../../model/values.ts';
import type { Column } from '../../../queries/scan.ts';
import type { KeyCounts } from '../../keys/key-counts.ts';
import { placeOf } from '../../rows/hashes.ts';
import type { Evidence } from '../../verdict/verdict.ts';
import type { Account } from '../account.ts';
import { keySubjects, type SegmentSample } from '../segment-sample.ts';

type TableEvidence = {
  readonly keys: KeyCounts;
  readonly evidence: readonly Evidence[];
  readonly segmentSample: SegmentSample;
  readonly accounts: ReadonlyMap<Column, Account>;
  /** For a dbt snapshot: the column that shows whether a row is current, and the sides that record no deletions. */
  readonly snapshot: { readonly validTo: Column; readonly sides: readonly Side[] } | undefined;
};

const MOSTLY = 0.9;

function oneSided({ keys, segmentSample }: TableEvidence, side: Side) {
  const subject = keySubjects(keys).find((each) => each.subject.keys === `only_${side}`);
  const found = subject ? segmentSample.keysOf(subject).map((each) => each[side]) : [];
  return {
    /** For each key, the values of its rows. */
    valuesOf: (column: Column) =>
      found.map((rows) => rows.map((row) => row[segmentSample.columns.indexOf(column)] ?? null)),
    count: found.length,
    sampled: found.length < keys.only[side] || undefined,
  };
}

/** A current row has no end, or one far ahead such as 9999-12-31. An end that does not read as a date is not current. */
function isCurrent({ rule }: Column, side: Side, raw: Raw): boolean {
  const end = show(rule, side, raw);
  if (rule.kind === 'boolean') return end === 'true';
  return end === null || end === 'infinity' || Date.parse(/^\d{4}-\d\d-\d\d/.exec(end)?.[0] ?? '') > Date.now();
}

function endsThatDiffer({ evidence, snapshot }: TableEvidence) {
  return evidence.find(({ column }) => column === snapshot?.validTo)?.finding;
}

/** A filter for current rows may have been replaced by the user's own, so only the rows themselves are believed. */
function currentOnOneSideOnly(facts: TableEvidence): CauseFacts[] {
  const { snapshot, keys } = facts;
  if (!snapshot || keys.matched === 0) return [];
  const { validTo, sides } = snapshot;
  return sides.flatMap((side) => {
    const { valuesOf, count, sampled } = oneSided(facts, side);
    const share = valuesOf(validTo).filter((ends) => ends.some((end) => isCurrent(validTo, side, end))).length / count;
    if (!(share >= MOSTLY) || (side === 'old' && keys.only.new >= keys.only.old)) return [];
    // Where shared rows differ in their end as well, these are the later versions of those rows.
    if (2 * (endsThatDiffer(facts)?.count ?? 0) >= keys.only[side]) return [];
    return { kind: 'snapshot_hard_deletes', pattern: 'snapshot_hard_deletes', share, side, sampled };
  });
}

/** Where the history is compared, a row that was never closed is on both sides, and differs in its end. */
function closedOnOneSideOnly(facts: TableEvidence): CauseFacts[] {
  const { snapshot, keys } = facts;
  const finding = endsThatDiffer(facts);
  if (!snapshot || !finding) return [];
  const { validTo, sides } = snapshot;
  return sides.flatMap((side) => {
    const other = otherSide(side);
    const open = finding.differences.filter(
      (ends) =>
        ends.copies.old === ends.copies.new &&
        isCurrent(validTo, side, ends[side]) &&
        !isCurrent(validTo, other, ends[other]),
    );
    const share = open.length / finding.differences.length;
    // Rows that were closed because they changed have a successor, which the side that is behind lacks.
    if (!(share >= MOSTLY) || 2 * keys.only[other] >= finding.count) return [];
    const about = { side, columns: [validTo.name], sampled: finding.coverage < 1 || undefined };
    return { kind: 'snapshot_hard_deletes', pattern: 'snapshot_hard_deletes', share, ...about };
  });
}

function joinFansOut({ keys: { duplicates, uneven, summary } }: TableEvidence): CauseFacts[] {
  return SIDES.flatMap((side) => {
    const { surplus, keys, mostCopies } = duplicates[side];
    const share = 1 - duplicates[otherSide(side)].surplus / surplus;
    if (!uneven || !(share >= 0.5) || summary[otherSide(side)].rows === 0) return [];
    return {
      kind: 'join_fan_out',
      share,
      pattern: 'join_fan_out',
      parameters: { keys, otherKeys: duplicates[otherSide(side)].keys, mostCopies },
      side,
    };
  });
}

function afterLastLoad(facts: TableEvidence): CauseFacts[] {
  return SIDES.flatMap((side) => {
    const { valuesOf, count, sampled } = oneSided(facts, side);
    const behind = otherSide(side);
    const causes = facts.segmentSample.dimensions.flatMap(({ column, byDay }) => {
      const profile = facts.evidence.find((each) => each.column === column)?.profiles[behind];
      const last = profile?.max;
      if (!byDay || count === 0 || last === undefined || last === profile?.min) return [];
      const signs = valuesOf(column).map(([raw = null]) =>
        ascending(orderOf(column.rule, side, raw), orderOf(column.rule, behind, last)),
      );
      const share = signs.filter((sign) => sign >= 0).length / count;
      // Rows may be lost as well as late. Chance puts hardly any of those after the last date that is left.
      const later = signs.filter((sign) => sign > 0).length;
      const isLate = share >= MOSTLY ? count >= 10 || later > 0 : later >= Math.max(10, 0.1 * count);
      if (!isLate) return [];
      const earlier = Math.round((1 - share) * facts.keys.only[side]);
      const match = {
        pattern: 'after_last_load',
        parameters: { last: show(column.rule, behind, last), earlier },
      } as const;
      return { kind: 'after_last_load', share, ...match, side, columns: [column.name], sampled };
    });
    return causes.slice(0, 1);
  });
}

function differOnSameRows({ evidence, keys, accounts }: TableEvidence): CauseFacts[] {
  // Columns that differ nearly everywhere overlap whatever their causes.
  const differing = evidence.filter(({ finding }) => finding.count >= 3 && finding.count < 0.6 * keys.matched);
  const overlap = (a: Evidence, b: Evidence) => {
    const coverage = Math.min(a.finding.coverage, b.finding.coverage);
    const [first, second] = [a, b].map(({ finding }) =>
      finding.differences.filter(({ hash }) => placeOf(hash) < coverage),
    );
    const all = new Set([...(first ?? []), ...(second ?? [])].map(({ hash }) => hash));
    return all.size < 3 ? 0 : ((first?.length ?? 0) + (second?.length ?? 0) - all.size) / all.size;
  };
  const groups: { members: Evidence[]; share: number }[] = [];
  for (const column of differing) {
    const alike = ({ members: [first] }: (typeof groups)[number]) =>
      first && Math.abs(Math.log(first.finding.count / column.finding.count)) < 0.4 ? overlap(first, column) : 0;
    const group = groups.slice(0, 20).find((each) => alike(each) >= MOSTLY);
    if (group) group.share = Math.min(group.share, alike(group));
    if (group) group.members.push(column);
    else groups.push({ members: [column], share: 1 });
  }
  // A follower or a swap says more.
  const isUnlinked = ({ column }: Evidence) => accounts.get(column)?.facts.causes[0]?.column === undefined;
  return groups
    .filter(({ members }) => members.filter(isUnlinked).length > 1)
    .map(({ members, share }) => {
      const names = members.map(({ column }) => column.name);
      return {
        kind: 'same_rows',
        share,
        pattern: 'same_rows',
        columns: names,
        sampled: members.some(({ finding }) => finding.coverage < 1) || undefined,
      };
    });
}

const TABLE_PATTERNS = [currentOnOneSideOnly, closedOnOneSideOnly, joinFansOut, afterLastLoad, differOnSameRows];

export function tableCauses(facts: TableEvidence): CauseFacts[] {
  return TABLE_PATTERNS.flatMap((pattern) => pattern(facts)).sort((a, b) => b.share - a.share);
}
