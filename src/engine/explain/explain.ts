// Adds "where" and "why" to what the comparison found.

import type { CauseFacts } from '../../model/causes.ts';
import type { KeyFacts, SegmentFacts } from '../../model/facts.ts';
import { SIDES } from '../../model/sides.ts';
import { IS_CURRENT, type TableSpec } from '../../model/spec.ts';
import type { KnownEngines } from '../../queries/corners/advice.ts';
import type { Column } from '../../queries/scan.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import { columnIfAny, type Plan } from '../plan/plan.ts';
import { shownKey } from '../rows/fetch-rows.ts';
import type { QuerySession } from '../runner.ts';
import type { Evidence } from '../verdict/verdict.ts';
import { columnCauses } from './causes/column-causes.ts';
import { contextOf, pairsOf } from './causes/context.ts';
import { tableCauses } from './causes/table-causes.ts';
import { dimensionsOf } from './dimensions.ts';
import {
  columnSubject,
  keySubjects,
  readSegmentSample,
  type SegmentSample,
  type SubjectKeys,
} from './segment-sample.ts';
import { segmentsOf } from './segments.ts';

export type ByColumn<Fact> = readonly (readonly [Column, readonly Fact[]])[];

export type Explanation = {
  readonly segmentSample: SegmentSample;
  readonly findings: KeyFacts['findings'];
  readonly segments: ByColumn<SegmentFacts>;
  readonly causes: readonly CauseFacts[];
};

const EXAMPLE_KEYS = 10;
/** The others hold one side's value against the other's, which says nothing of a relabelled one. */
const CAUSES_OF_LABELS: readonly CauseFacts['kind'][] = ['became_null', 'null_to_default'];

export function causesOf(evidence: readonly Evidence[], matched: number, engines: KnownEngines): ByColumn<CauseFacts> {
  return evidence.map((each) => {
    const { column, finding } = each;
    const causes = columnCauses(contextOf(each, matched), pairsOf(each), { sampled: finding.coverage < 1, engines });
    return [column, column.relabelled ? causes.filter(({ kind }) => CAUSES_OF_LABELS.includes(kind)) : causes];
  });
}

function segmentsFor(segmentSample: SegmentSample, subject: SubjectKeys): SegmentFacts[] {
  return segmentsOf(
    segmentSample.spreads(subject),
    segmentSample.baselineShare < 1 || segmentSample.keysOf(subject).length < subject.total,
  );
}

/** `evidence` is empty when only the keys are wanted. */
export async function explain(
  session: QuerySession,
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
  const segmentSample = await readSegmentSample(
    session,
    keys,
    subjects,
    sliced,
    validTo && evidence.length ? [validTo] : [],
  );

  const findings = wanted.map((subject) => {
    const examples = segmentSample.keysOf(subject).slice(0, EXAMPLE_KEYS);
    const segments = subject.total > 1 ? segmentsFor(segmentSample, subject) : [];
    return [subject.subject.keys, { examples: examples.map((rows) => shownKey(keys.table, rows)), segments }];
  });
  const isDeleted = spec.snapshot?.history?.isDeleted ?? 'dbt_is_deleted';
  const deletions = plan.entries.find(({ name }) => name.toLowerCase() === isDeleted.toLowerCase());
  const snapshot = validTo && { validTo, sides: SIDES.filter((side) => !deletions?.sides[side]) };
  return {
    segmentSample,
    findings: Object.fromEntries(findings),
    segments: differing.map((each) => [each.column, segmentsFor(segmentSample, columnSubject(each))]),
    causes: evidence.length ? tableCauses({ keys, evidence, segmentSample, snapshot }) : [],
  };
}
