// Patterns of the whole table. To add one, add a function to TABLE_PATTERNS.
import { formatCount, formatShare, plural } from '../../model/format.ts';
import type { Cause } from '../../model/result.ts';
import { otherSide, SIDES, type Side } from '../../model/sides.ts';
import type { Column } from '../../queries/scan.ts';
import { ascending, orderOf } from '../agreement.ts';
import { keySubjects, type Surroundings } from '../explain/surroundings.ts';
import type { KeyCounts } from '../key-counts.ts';
import { placeOf } from '../narrowing/sketch.ts';
import { show } from '../show.ts';
import type { Evidence } from '../verdict.ts';

export type TableFacts = {
  readonly keys: KeyCounts;
  readonly evidence: readonly Evidence[];
  readonly surroundings: Surroundings;
  /** A dbt snapshot that was narrowed to its current rows, or else its `dbt_valid_to` column if it has one. */
  readonly snapshot: true | Column | undefined;
  readonly masked: boolean;
};

const MOSTLY = 0.9;

function oneSided({ keys, surroundings }: TableFacts, side: Side) {
  const subject = keySubjects(keys).find((each) => each.subject.keys === `only_${side}`);
  const rows = subject ? surroundings.keysOf(subject).map((each) => each[side][0] ?? []) : [];
  return {
    valuesOf: (column: Column) => rows.map((row) => row[surroundings.columns.indexOf(column)] ?? null),
    count: rows.length,
    sampled: rows.length < keys.only[side] || undefined,
  };
}

function stillCurrentInSnapshot(facts: TableFacts): Cause[] {
  const { snapshot } = facts;
  return SIDES.flatMap((side) => {
    const { valuesOf, count, sampled } = oneSided(facts, side);
    if (!snapshot || count === 0) return [];
    const isOpen = (column: Column) => (raw: string | null) =>
      raw === null || /^9999-/.test(show(column.rule, side, raw) ?? '');
    const share = snapshot === true ? 1 : valuesOf(snapshot).filter(isOpen(snapshot)).length / count;
    if (share < MOSTLY || (side === 'old' && facts.keys.only.new >= facts.keys.only.old)) return [];
    return {
      kind: 'snapshot_hard_deletes',
      share,
      evidence: `${formatShare(share)} of the rows that only the ${side} side has are still current in a dbt snapshot.`,
      advice: `If they were deleted at the source, the ${side} snapshot never closed them: set \`hard_deletes: invalidate\` on it.`,
      sampled,
    };
  });
}

function joinFansOut({ keys: { duplicates, uneven, census } }: TableFacts): Cause[] {
  return SIDES.flatMap((side) => {
    const { surplus, keys, mostCopies } = duplicates[side];
    const share = 1 - duplicates[otherSide(side)].surplus / surplus;
    if (!uneven || !(share >= 0.5) || census[otherSide(side)].rows === 0) return [];
    const times = mostCopies === 2 ? 'twice' : `up to ${formatCount(mostCopies)} times`;
    return {
      kind: 'join_fan_out',
      share,
      evidence: `${plural(keys, 'key')} ${keys === 1 ? 'appears' : 'appear'} ${times} on the ${side} side, against ${formatCount(duplicates[otherSide(side)].keys)} on the ${otherSide(side)}.`,
      advice:
        'Usually a join whose other table has more than one row for the join key: make that table unique first. If the copies are identical, a load may have run twice.',
    };
  });
}

function afterLastLoad(facts: TableFacts): Cause[] {
  return SIDES.flatMap((side) => {
    const { valuesOf, count, sampled } = oneSided(facts, side);
    const behind = otherSide(side);
    const causes = facts.surroundings.dimensions.flatMap(({ column, byDay }) => {
      const profile = facts.evidence.find((each) => each.column === column)?.profiles[behind];
      const last = profile?.max;
      if (!byDay || count === 0 || last === undefined || last === profile?.min) return [];
      const signs = valuesOf(column).map((raw) =>
        ascending(orderOf(column.rule, side, raw), orderOf(column.rule, behind, last)),
      );
      const share = signs.filter((sign) => sign >= 0).length / count;
      if (share < MOSTLY || (count < 10 && !signs.includes(1))) return [];
      const moment = facts.masked ? '' : ` (${show(column.rule, behind, last)})`;
      return {
        kind: 'after_last_load',
        share,
        evidence: `${formatShare(share)} of the rows that only the ${side} side has date from the ${behind} side's last ${column.name}${moment} or later.`,
        advice: `The ${behind} side is a load behind. Load it, or stop both sides at one moment with date_col and --until.`,
        sampled,
      };
    });
    return causes.slice(0, 1);
  });
}

function differOnSameRows({ evidence, keys }: TableFacts): Cause[] {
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
  return groups
    .filter(({ members }) => members.length > 1)
    .map(({ members, share }) => {
      const names = members.map(({ column }) => column.name);
      const listed = names.length > 8 ? [...names.slice(0, 7), `${names.length - 7} more`] : names;
      return {
        kind: 'same_rows',
        share,
        evidence: `${listed.slice(0, -1).join(', ')} and ${listed.at(-1)} differ on the same rows.`,
        advice: 'They probably share one cause: look for the input or the join that feeds them all.',
        sampled: members.some(({ finding }) => finding.estimated) || undefined,
      };
    });
}

const TABLE_PATTERNS = [stillCurrentInSnapshot, joinFansOut, afterLastLoad, differOnSameRows];

export function tableCauses(facts: TableFacts): Cause[] {
  return TABLE_PATTERNS.flatMap((pattern) => pattern(facts)).sort((a, b) => b.share - a.share);
}
