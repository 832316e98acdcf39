// A masked result is built anew from names, types, counts and verdicts. No sentence of the original is carried over.
import { MASK, plural } from '../../model/format.ts';
import type { ColumnResult, KeyResult, TableResult } from '../../model/result.ts';
import type { TableSpec } from '../../model/spec.ts';
import { filtersInWords } from '../plan/filters.ts';
import { snapshotNote } from '../plan/snapshot/sources.ts';
import type { Findings } from '../run.ts';
import { notesOn, uncomparedError } from '../verdict/notes.ts';
import { maskedCause, maskedSegment } from './causes.ts';
import { maskedColumn } from './columns.ts';
import type { Decided } from './decided.ts';
import { HIDDEN_MESSAGE, maskedError } from './errors.ts';

/** Raise it when a leak is mended, so that results which were masked before are masked again as they are opened. */
const MASK_VERSION = 2;

/** The facts behind a result's sentences, which only the comparison that found it has. */
export type Origin = {
  readonly spec: TableSpec;
  readonly findings: Findings;
  /** In place of the note on each query that could not be cancelled. */
  readonly leftRunning: readonly string[];
};

export function maskedKey(key: KeyResult): Decided<KeyResult> {
  const findings = Object.entries(key.findings).map(([name, { segments }]) => [
    name,
    { examples: [], segments: segments.map((segment) => maskedSegment(segment)) },
  ]);
  return {
    columns: key.columns,
    source: key.source,
    // One of a few fixed phrases.
    rule: key.rule,
    matched: key.matched,
    only_old: key.only_old,
    only_new: key.only_new,
    duplicates_old: key.duplicates_old,
    duplicates_new: key.duplicates_new,
    null_keys: key.null_keys,
    uneven: key.uneven,
    estimated: key.estimated,
    findings: Object.fromEntries(findings),
  };
}

function whyNotCompared({ name, verdict }: ColumnResult, { plan, refusals }: Findings): string | undefined {
  if (verdict !== 'not_compared') return undefined;
  const refusal = refusals.get(name);
  if (refusal) return maskedError(refusal).message;
  const unpaired = plan?.entries.some((entry) => entry.name === name && !entry.column);
  return unpaired ? 'Its types cannot be compared. Cast one side with an SQL expression in the config.' : undefined;
}

function errorOf(columns: readonly ColumnResult[], origin?: Origin): string {
  const failure = origin?.findings.failure;
  if (failure !== undefined) return maskedError(failure).message;
  return (origin && uncomparedError(columns)) ?? `It did not finish. ${HIDDEN_MESSAGE}`;
}

/** A driver's notes may name a cell or a partition folder. They are counted, so that nothing goes unsaid. */
function notesOf(result: TableResult, origin?: Origin): string[] {
  const leftRunning = origin?.leftRunning ?? [];
  const [snapshot, plan] = [origin?.spec.snapshot, origin?.findings.plan];
  const onSnapshot = snapshot && plan ? [snapshotNote(snapshot, plan.sources)] : [];
  const known = [...leftRunning, ...onSnapshot, ...notesOn(result, origin?.spec)];
  const hidden = result.notes.filter((note) => !known.includes(note)).length - leftRunning.length;
  if (hidden <= 0) return known;
  const what = `${plural(hidden, 'note')}, as on what was left out of a file`;
  return [...known, `Not shown: ${what}. Run without --mask to read ${hidden === 1 ? 'it' : 'them'}.`];
}

/** The user wrote `where`, `since` and `until`. A slice is taken from the rows. */
function filtersOf({ filters }: TableResult, spec?: TableSpec): string[] {
  if (!spec || filters.length === 0) return filters.map(() => MASK);
  return filtersInWords({ ...spec, slices: spec.slices?.map(({ column }) => ({ column, value: MASK })) });
}

export function maskedResult(result: TableResult, origin?: Origin): Decided<TableResult> {
  const columns = result.columns.map((column) =>
    maskedColumn(column, result.key, origin && whyNotCompared(column, origin.findings)),
  );
  return {
    name: result.name,
    status: result.status,
    error: result.error === undefined ? undefined : errorOf(columns, origin),
    needs_pinned_key: result.needs_pinned_key,
    tier: result.tier,
    blocking: result.blocking,
    rows: result.rows,
    key: result.key && maskedKey(result.key),
    columns,
    causes: result.causes.map(maskedCause),
    notes: notesOf(result, origin),
    filters: filtersOf(result, origin?.spec),
    sample: result.sample,
    masked: true,
    mask_version: MASK_VERSION,
    // From the config.
    waivers: result.waivers,
    // Its text may give the gap between sums.
    change: result.change && { kind: result.change.kind, text: '' },
    root: result.root,
    cost: result.cost,
    seconds: result.seconds,
  };
}

/** For a result that was read from a report or a saved run, however it was saved. */
export function maskedSavedResult(result: TableResult): TableResult {
  return result.mask_version === MASK_VERSION ? result : maskedResult(result);
}
