import type { TableResult } from './result.ts';

export type StepState =
  /** Not reached, or not needed because every table between it and the target agrees. */
  | 'not_compared'
  | 'comparing'
  | 'agrees'
  | 'diverges'
  /** Ephemeral, not on both sides, or with no rows on either. */
  | 'unchecked'
  /** The comparison did not finish, so nothing is known. */
  | 'error';

export type TraceStep = {
  readonly id: string;
  readonly table: string;
  /** Ids of other steps. */
  readonly parents: readonly string[];
  readonly state: StepState;
  /** Why it is unchecked or an error. */
  readonly reason?: string;
  readonly result?: TableResult;
};

/** A place in a dbt project's SQL that may answer differently, or run badly, on the other engine. */
export type Hazard = {
  /** The id of a corner or of a shape. */
  readonly id: string;
  readonly model: string;
  readonly file: string;
  readonly line: number;
  /** The line as written. */
  readonly code: string;
  readonly advice: string;
  /** In a trace: it typically produces one of the causes that were found. */
  readonly likely?: boolean;
};

/** A table that diverges while nothing that it is built from is known to. */
export type TraceRoot = {
  readonly id: string;
  readonly table: string;
  readonly file?: string;
  readonly result: TableResult;
  /** Tables that were compared, diverge, and descend from it through tables that do not agree. */
  readonly explains: readonly string[];
  /** The other tables built from it, which the trace had no need to compare. */
  readonly downstream: readonly string[];
  /** Unchecked or failed steps between it and the ancestors that agree: the fault may be in one of these. */
  readonly unverified: readonly TraceStep[];
  /** In it and in `unverified`, the likely ones first. */
  readonly hazards: readonly Hazard[];
};

export type Trace = {
  readonly target: TraceStep;
  /** The target and all its ancestors, parents first. */
  readonly steps: readonly TraceStep[];
  /** Empty until the trace ends. */
  readonly roots: readonly TraceRoot[];
};
