// The facts that a saved result still holds in fields of their own. What it holds only in a sentence is `hidden`.

import type {
  Basis,
  ColumnCauseFacts,
  ColumnFacts,
  ConditionFacts,
  KeyFacts,
  SegmentFacts,
  TableFacts,
} from '../../model/facts.ts';
import { readFigure } from '../../model/figure.ts';
import { MASK } from '../../model/format.ts';
import type { Cause, ColumnResult, KeyResult, Segment, Statistics, TableResult } from '../../model/result.ts';
import { both } from '../../model/sides.ts';
import { keysDiffer } from '../../model/verdicts.ts';
import { conditionsOf, isRange } from '../display/why-and-where.ts';
import { mapFindings } from '../findings.ts';
import { isPattern } from '../words/causes.ts';
import { notesOnCounts } from '../words/notes.ts';
import { savedCorner } from './corner.ts';

const HIDDEN = { kind: 'hidden' } as const;

function causeFacts(cause: Cause): ColumnCauseFacts {
  const { kind, pattern = kind, share, side, column, columns, sampled } = cause;
  const [corner, segments] = [savedCorner(cause), cause.segments?.map(segmentFacts)];
  return {
    kind,
    pattern: isPattern(pattern) ? pattern : 'unknown',
    share,
    side,
    column,
    columns,
    sampled,
    corner,
    segments,
  };
}

function segmentFacts(segment: Segment): SegmentFacts {
  const { share, size, sampled } = segment;
  const conditions = conditionsOf(segment).map(
    (condition): ConditionFacts => ({
      column: condition.column,
      place: { ...HIDDEN, was: isRange(condition) ? 'range' : 'value', standIn: MASK },
    }),
  );
  return { conditions, share, size, sampled };
}

function keyFacts(key: KeyResult): KeyFacts {
  const findings = mapFindings(key.findings, ({ examples, segments }) => ({
    examples,
    segments: segments.map(segmentFacts),
  }));
  return { ...key, rule: key.rule === undefined ? undefined : { kind: 'saved', phrase: key.rule }, findings };
}

function counts({ nulls, non_finite, distinct, approximate }: Statistics): Statistics {
  return { nulls, non_finite, distinct: distinct && readFigure(distinct).digits, approximate };
}

function basisOf({ name, verdict, old }: ColumnResult, { key, settings = [] }: TableResult): Basis {
  if (verdict === 'missing') return { kind: 'one_sided' };
  if (!key || (verdict === 'not_compared' && key.matched > 0)) return HIDDEN;
  const { matched, estimated } = key;
  const relabelled = settings.some(
    (each) => each.name === 'compare' && each.value === 'relabelled' && each.columns?.includes(name),
  );
  return {
    kind: 'shared_keys',
    matched,
    estimated,
    sameRows: !keysDiffer(key),
    hasTotals: old?.sum !== undefined,
    relabelled,
  };
}

function columnFacts(column: ColumnResult, result: TableResult): ColumnFacts {
  const { name, verdict, types, differing_rows, estimated, gap_within, examples } = column;
  return {
    name,
    verdict,
    basis: basisOf(column, result),
    types,
    notes: column.notes.length > 0 ? ['read_as'] : [],
    differing_rows,
    estimated,
    ...both((side) => column[side] && counts(column[side])),
    gap_within,
    examples,
    causes: column.causes.map(causeFacts),
    plainCauses: [],
    unexplained: column.unexplained,
    segments: column.segments.map(segmentFacts),
  };
}

export function savedFacts(result: TableResult): TableFacts {
  const { name, status, rows, settings, sample, cost, seconds } = result;
  const key = result.key && keyFacts(result.key);
  // These will be worded again from the counts, so they are not lost.
  const fromCounts = notesOnCounts({ rows, key });
  return {
    name,
    status,
    failure: result.error === undefined ? undefined : HIDDEN,
    rows,
    key,
    columns: result.columns.map((column) => columnFacts(column, result)),
    unsettled: [],
    causes: result.causes.map(causeFacts),
    notes: result.notes.filter((note) => !fromCounts.includes(note)).map(() => HIDDEN),
    filters: result.filters.map(() => HIDDEN),
    settings,
    sample,
    cost,
    seconds,
  };
}
