// Holds one key's rows against the mappings.
import { TEXT_RULE } from '../../../model/rule.ts';
import { type Both, both, SIDES, type Side } from '../../../model/sides.ts';
import type { Raw } from '../../../model/values.ts';
import type { Column } from '../../../queries/scan.ts';
import { type KeyRows, valuesAt } from '../fetch-rows.ts';
import { type Judged, type Judgement, judgeRows, judgeValues } from '../multisets.ts';
import { labelOf } from './labels.ts';
import type { Mapping } from './mapping.ts';

/** A relabelled column with its mapping, or a plain one, which `differs` if it does under any key. */
export type Beside = {
  readonly column: Column;
  readonly floor: number;
  readonly mapping?: Mapping;
  readonly differs?: boolean;
};

const AS_TEXT = { rule: TEXT_RULE, floor: 0 };

/** Whether a side has more than one value under the key. */
export const isVaried = (labels: Both<readonly Raw[]>): boolean =>
  SIDES.some((side) => labels[side].some((label) => label !== labels[side][0]));

export const labelsOf = (column: Column, values: Both<readonly Raw[]>): Both<Raw[]> =>
  both((side) => values[side].map((raw) => labelOf(column, side, raw)));

/** A text that the two sides share where their values map to each other. Under `blurTies`, or might as well. */
function standIn(mapping: Mapping, side: Side, label: Raw, blurTies = false): Raw {
  if (label === null) return null;
  const { pair, tied } = mapping.of(side, label) ?? {};
  if (pair === undefined) return `${side} ${label}`;
  return tied && blurTies ? 'tied' : String(pair);
}

/** Turns a judgement of stand-ins into one of the values that they stand for. */
function ofValues(judgement: Judgement, standIns: Both<readonly Raw[]>, values: Both<readonly Raw[]>): Judgement {
  return { ...judgement, ...both((side) => values[side][standIns[side].indexOf(judgement[side])] ?? null) };
}

/** One column by itself. */
export function judgeLabels(column: Column, mapping: Mapping, values: Both<readonly Raw[]>): Judgement {
  const labels = labelsOf(column, values);
  const [old, next] = [labels.old[0], labels.new[0]];
  const noChoice = typeof old === 'string' && typeof next === 'string' && !mapping.of('old', old);
  if (noChoice && !isVaried(labels)) return { old, new: next, agreement: 'equal' };
  const standIns = both((side) => labels[side].map((label) => standIn(mapping, side, label)));
  return ofValues(judgeValues(AS_TEXT, standIns), standIns, values);
}

type Compared = Judged & { readonly column: Column; readonly cells: Both<readonly Raw[]> };

function judgeWhole(compared: readonly Compared[], rows: KeyRows): Judgement[] {
  const cellsOf = (side: Side) => rows[side].map((_, row) => compared.map(({ cells }) => cells[side][row] ?? null));
  return judgeRows(compared, both(cellsOf));
}

/** One of the columns in `all`: by itself, and then for values that changed rows. The rows hold the columns `held`. */
export function judgeKey(own: Column, all: readonly Beside[], rows: KeyRows, held: readonly Column[]): Judgement {
  const valuesOf = (column: Column) => valuesAt(rows, held.indexOf(column));
  const mapping = all.find(({ column }) => column === own)?.mapping as Mapping;
  const alone = judgeLabels(own, mapping, valuesOf(own));
  if (alone.agreement === 'different' || !isVaried(labelsOf(own, valuesOf(own)))) return alone;

  const relabelled = all.flatMap(({ column, mapping }) => {
    const labels = mapping && labelsOf(column, valuesOf(column));
    if (!labels || !isVaried(labels)) return [];
    if (judgeLabels(column, mapping, valuesOf(column)).agreement === 'different') return [];
    // Between tied values the mapping is a guess, which must not make rows differ.
    const cells = both((side) => labels[side].map((label) => standIn(mapping, side, label, true)));
    return { column, ...AS_TEXT, blamed: true, cells };
  });
  const plain = all.flatMap((each) =>
    each.mapping ? [] : { ...each, rule: each.column.rule, cells: valuesOf(each.column) },
  );
  const agreeing = plain.filter(({ differs }) => !differs);
  const beside = agreeing.length === plain.length || judgeWhole(plain, rows).length === 0 ? plain : agreeing;
  const judgements = judgeWhole([...relabelled, ...beside], rows).slice(0, relabelled.length);
  const at = relabelled.findIndex(({ column }) => column === own);
  const [judgement, cells] = [judgements[at], relabelled[at]?.cells];
  // The plain columns agree among themselves, so if no relabelled one is blamed, all are.
  const othersBlamed =
    judgement?.agreement !== 'different' && judgements.some(({ agreement }) => agreement === 'different');
  if (!judgement || !cells || othersBlamed) return alone;
  return { ...ofValues(judgement, cells, valuesOf(own)), agreement: 'different' };
}
