// Adds "where" and "why" to what the comparison found.
import type { Cause, KeyResult, Segment } from '../../model/result.ts';
import { SIDES } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import type { Column } from '../../queries/scan.ts';
import { columnCauses } from '../causes/column-causes.ts';
import { tableCauses } from '../causes/table-causes.ts';
import { shownKey } from '../fetch-rows.ts';
import type { KeyCounts } from '../key-counts.ts';
import { columnIfAny, type Plan } from '../plan.ts';
import type { Session } from '../runner.ts';
import { show } from '../show.ts';
import { IS_CURRENT } from '../snapshot/sources.ts';
import type { Evidence } from '../verdict.ts';
import { dimensionsOf } from './dimensions.ts';
import { segmentsOf } from './segments.ts';
import { columnSubject, keySubjects, readSurroundings, type SubjectKeys, type Surroundings } from './surroundings.ts';

export type Explanation = {
  readonly surroundings: Surroundings;
  readonly findings: KeyResult['findings'];
  readonly segments: ReadonlyMap<Column, Segment[]>;
  readonly causes: Cause[];
};

const EXAMPLE_KEYS = 10;

export function causesOf({ column: { name, rule }, finding }: Evidence): Cause[] {
  const pairs = finding.differences.map((each) => ({
    old: show(rule, 'old', each.old),
    new: show(rule, 'new', each.new),
  }));
  return columnCauses(rule.kind, pairs, { column: name, sampled: finding.estimated });
}

function segmentsFor(surroundings: Surroundings, subject: SubjectKeys): Segment[] {
  return segmentsOf(
    surroundings.spreads(subject),
    surroundings.baselineShare < 1 || surroundings.keysOf(subject).length < subject.total,
  );
}

/** `evidence` is empty when only the keys are wanted. */
export async function explain(
  session: Session,
  plan: Plan,
  spec: TableSpec,
  keys: KeyCounts,
  evidence: readonly Evidence[],
): Promise<Explanation> {
  const validTo = columnIfAny(plan, IS_CURRENT) ?? columnIfAny(plan, spec.snapshot?.validTo ?? 'dbt_valid_to');
  const dimensions = evidence.length ? dimensionsOf(evidence, columnIfAny(plan, spec.dateColumn)) : [];
  const differing = evidence.filter(({ finding }) => finding.differences.length > 0);
  const ofKeys = keySubjects(keys);
  const ofColumns = dimensions.length ? differing.map(columnSubject) : [];
  // Repeats that both sides share are no difference, and a table that passes should not pay a scan to slice them.
  const wanted = ofKeys.map((subject) =>
    subject.subject.keys.startsWith('duplicates') && !keys.uneven
      ? { ...subject, hashes: subject.hashes.slice(0, EXAMPLE_KEYS), total: 1 }
      : subject,
  );
  const sliced = [...ofColumns, ...wanted].some(({ total }) => total > 1)
    ? dimensions
    : dimensions.filter(({ byDay }) => byDay);
  const subjects = [...wanted, ...ofColumns.filter(({ total }) => total > 1)];
  const surroundings = await readSurroundings(
    session,
    keys,
    subjects,
    sliced,
    validTo && evidence.length ? [validTo] : [],
  );

  const findings = wanted.map((subject) => {
    const examples = surroundings.keysOf(subject).slice(0, EXAMPLE_KEYS);
    const segments = subject.total > 1 ? segmentsFor(surroundings, subject) : [];
    return [subject.subject.keys, { examples: examples.map((rows) => shownKey(keys.table, rows)), segments }];
  });
  const isDeleted = spec.snapshot?.history?.isDeleted ?? 'dbt_is_deleted';
  const deletions = plan.entries.find(({ name }) => name.toLowerCase() === isDeleted.toLowerCase());
  const snapshot = validTo && { validTo, sides: SIDES.filter((side) => !deletions?.sides[side]) };
  return {
    surroundings,
    findings: Object.fromEntries(findings),
    segments: new Map(differing.map((each) => [each.column, segmentsFor(surroundings, columnSubject(each))])),
    causes: evidence.length ? tableCauses({ keys, evidence, surroundings, snapshot }) : [],
  };
}
