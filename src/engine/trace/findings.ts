// A stage's differences, each as a part of it that the SQL can be asked about.
import { sameName } from '../../model/names.ts';
import type { ColumnResult, TableResult } from '../../model/result.ts';
import type { Side } from '../../model/sides.ts';
import { ANY, type Part, ROWS } from '../../model/sql-graph.ts';
import type { StepState } from '../../model/trace.ts';
import {
  atFault,
  faultyColumns,
  followsKeys,
  isMerelyEmpty,
  provenDifferent,
  wasCompared,
} from '../../model/verdicts.ts';
import { type Difference, differencesIn } from '../gate/differences.ts';

export type Finding = {
  readonly stage: string;
  readonly result: TableResult;
  readonly part: Part;
  /** Absent if it is the rows that differ. */
  readonly column?: ColumnResult;
  readonly rows: number;
  readonly waived: boolean;
};

/** A difference found before a failure still stands; without one, an unfinished table is never taken to agree. */
export function stateOf(result: TableResult): StepState {
  if (isMerelyEmpty(result)) return 'unchecked';
  if (result.status === 'FAIL' || result.status === 'WARN' || provenDifferent(result)) return 'diverges';
  return result.status === 'PASS' || result.needs_pinned_key ? 'agrees' : 'error';
}

/** What a side's SQL calls a column. */
export function partOf({ settings = [] }: TableResult, column: string, on: Side = 'new'): Part {
  const rename = settings.find(
    ({ name, side = on, columns }) => name === 'names' && side === on && columns?.includes(column),
  );
  return (rename?.value ?? column).toLowerCase();
}

export const keyParts = (result: TableResult): Part[] => result.key?.columns.map((name) => partOf(result, name)) ?? [];

/** The worst first. */
export function findingsOf(stage: string, result: TableResult): Finding[] {
  if (stateOf(result) !== 'diverges') return [];
  const order = faultyColumns(result);
  const rank = ({ column, rows }: Difference) => {
    if (column) return order.indexOf(column);
    return rows >= (order[0]?.differing_rows ?? 0) ? -1 : order.length;
  };
  const applied = result.waivers?.filter(({ state }) => state === 'applied') ?? [];
  const findings = differencesIn(result)
    .sort((a, b) => rank(a) - rank(b))
    .map(({ column, rows }) => ({
      stage,
      result,
      part: column ? partOf(result, column.name) : ROWS,
      column,
      rows,
      waived: applied.some((waiver) => sameName(waiver.column, column?.name)),
    }));
  return findings.length > 0 ? findings : [{ stage, result, part: ANY, rows: Infinity, waived: false }];
}

/** Those that a trace follows: of one column if it is given, else all that no waiver covers, if there are any. */
export function tracedFindings(stage: string, result: TableResult, column?: ColumnResult): Finding[] {
  const all = findingsOf(stage, result);
  if (!column) return all.some(({ waived }) => !waived) ? all.filter(({ waived }) => !waived) : all;
  if (atFault(column)) return all.filter((finding) => finding.column === column);
  return followsKeys(column) || result.key?.columns.includes(column.name)
    ? all.filter(({ part }) => part === ROWS)
    : [];
}

export const isConclusive = (result: TableResult) => wasCompared(result) && !isMerelyEmpty(result);

/** The parts of which a finished comparison says nothing, because the sides' values never met. */
export function unknownParts(result: TableResult): Part[] {
  const unmet = result.columns.filter(({ verdict }) => verdict === 'missing' || verdict === 'not_compared');
  return unmet.map(({ name }) => partOf(result, name));
}
