// Whether a column only follows a wrong input.
import type { Column } from '../../../queries/scan.ts';
import type { Pair } from '../causes/pattern.ts';
import { columnSubject, type SegmentSample } from '../segment-sample.ts';
import { type Differing, knownTo, type Link, linkBy, type SharedRow, sharedRows } from './differing.ts';
import { formulaFor, type Operand, type Relation } from './formula.ts';
import { comparableValues, lookupFor } from './lookup.ts';

const LEAST_ROWS = 5;
const MOSTLY = 0.9;
const NESTED = 0.75;

/** A NULL counts as 0. */
function operandsIn(sample: SegmentSample): [Column, Operand][] {
  return sample
    .coded('old')
    .filter(({ kind }) => kind === 'number')
    .map(({ column, codes, labels }) => [column, Float64Array.from(codes, (code) => Number(labels[code]))]);
}

/** 1 if one pattern of the column's own explains these rows. */
function hasOwnCause({ plain }: Differing, pairs: readonly Pair[]): number {
  return Number(plain.some(({ fit }) => pairs.filter(fit.explains).length >= MOSTLY * pairs.length));
}

/** The rows of one lie mostly among the other's, as those of two separate faults do not. */
function areNested(a: Differing, b: Differing): boolean {
  const [fewer, more] = a.evidence.finding.count < b.evidence.finding.count ? [a, b] : [b, a];
  const known = knownTo(more, fewer.pairs);
  return sharedRows(known, more).length >= NESTED * known.length;
}

/** A test of two of `all` the columns that differ, on some rows that they share. */
export function followingIn(all: readonly Differing[], sample: SegmentSample) {
  const operands = all.length > 1 ? operandsIn(sample) : [];
  const valuesOf = comparableValues(sample);
  const rowsOf = new Map(all.map((each) => [each, sample.rowsOf(columnSubject(each.evidence))]));

  function relation(own: Differing, input: Differing, rows: readonly SharedRow[]): Relation | undefined {
    const columns = [own.column, input.column];
    const thirds = operands.flatMap(([column, operand]) => (columns.includes(column) ? [] : [operand]));
    const areNumbers = columns.every(({ rule }) => rule.kind === 'number');
    const formula = areNumbers ? formulaFor(rows, thirds, rowsOf.get(own) ?? new Map()) : undefined;
    return formula ?? lookupFor(rows, own.column, input.column, valuesOf);
  }

  return (own: Differing, other: Differing, rows: readonly SharedRow[]): Link | undefined => {
    const forward = rows.length >= LEAST_ROWS && areNested(own, other) && relation(own, other, rows);
    if (!forward) return undefined;
    const turned = rows.map((row) => ({ own: row.other, other: row.own }));
    const backward = relation(other, own, turned);
    const [mine, theirs] = [rows.map((row) => row.own), rows.map((row) => row.other)];
    // Most formulas can be turned round. Then the input has a cause, or the plainer formula, or the earlier place.
    const lead = backward
      ? hasOwnCause(other, theirs) - hasOwnCause(own, mine) ||
        backward.rank - forward.rank ||
        all.indexOf(own) - all.indexOf(other)
      : 1;
    return lead > 0 ? linkBy('follows', other, forward.holds) : undefined;
  };
}
