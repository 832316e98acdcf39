import type { Cost, TableResult } from './result.ts';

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
  /** It diverges and is not to blame: the traced columns do not depend on what differs, or that is too little. */
  readonly cleared?: 'unrelated' | 'too_small' | 'waived';
  /** Why its columns were taken to depend on whole tables, as a clause: "it is a Python model". */
  readonly unread?: string;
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

/** An expression in a model's file. `code` is as compiled. If it has several lines, `line` is the one at fault. */
export type SqlPlace = { readonly file: string; readonly line: number; readonly code: string };

/** The first step of a model's SQL that diverges. */
export type FaultyStep = {
  /** The CTE, or the model itself for its last SELECT. */
  readonly name: string;
  /** The step's diverging column. Absent if it is the step's rows that differ. */
  readonly column?: string;
  /** Absent if the old SQL has nothing to match the new expression. */
  readonly old?: SqlPlace;
  /** With no `code` if the new SQL lacks what the old has. */
  readonly new: SqlPlace;
  /** The other changed expressions of the new SQL that the column passes through. */
  readonly alsoChanged: readonly SqlPlace[];
  /** The two cuts compared, with their example rows. */
  readonly result: TableResult;
  /** The known difference between the engines that the expressions show. The advice has its rewrite. */
  readonly corner?: { readonly id: string; readonly advice: string };
};

/** Both sides' SQL, cut after a step that they share. */
export type Cut = {
  readonly name: string;
  readonly state: StepState;
  /** It diverges, but not in a way that accounts for the root's difference. */
  readonly cleared?: boolean;
  readonly cost?: Cost;
};

/** The search for the step, inside a root. */
export type Bisection = {
  /** The shared steps that lead to the diverging columns, in the order of the SQL. Most stay `not_compared`. */
  readonly cuts: readonly Cut[];
  readonly step?: FaultyStep;
  /** Why the search ended with no step, as a sentence. */
  readonly stopped?: string;
};

/** A table with a difference that nothing it is built from accounts for. */
export type TraceRoot = {
  readonly id: string;
  readonly table: string;
  readonly file?: string;
  readonly result: TableResult;
  /** The traced columns that start to diverge here, the worst first. It may have others that it inherits. */
  readonly columns: readonly string[];
  /** Its difference in rows starts here. */
  readonly inRows: boolean;
  /** Tables that were compared, and have a traced difference that goes back to it. */
  readonly explains: readonly string[];
  /** The other tables built from it, which the trace had no need to compare. */
  readonly downstream: readonly string[];
  /** Unchecked or failed steps between it and the ancestors that agree: the fault may be in one of these. */
  readonly unverified: readonly TraceStep[];
  /** The nearest tables above it that diverge too, and do not account for it. */
  readonly cleared: readonly TraceStep[];
  /** In it and in `unverified`, the likely ones first. */
  readonly hazards: readonly Hazard[];
  /** With `dbt.old_manifest`. It fills in while the cuts run. */
  readonly inside?: Bisection;
};

export type Trace = {
  readonly target: TraceStep;
  /** The one column of the target that is followed. Without it, all that diverge are. */
  readonly column?: string;
  /** The target and all its ancestors, parents first. */
  readonly steps: readonly TraceStep[];
  /** Empty until every table that matters has been compared. */
  readonly roots: readonly TraceRoot[];
};
