import { MASK } from './format.ts';
import type { Side } from './sides.ts';

export type ProblemKind =
  /** Wrong arguments, config or input file. */
  | 'input'
  /** Unreachable host, expired sign-in or no permission. */
  | 'connection'
  /** A statement could not be cancelled and may still be spending. */
  | 'left_running'
  | 'no_such_table'
  /** The engine refused or failed one statement; a statement over other columns may still work. */
  | 'query'
  /** The statement is too large for the engine; the same work in smaller statements will do. */
  | 'too_wide'
  /** `max_scan` or another stated limit was reached. */
  | 'limit'
  /** The data changed while it was being compared. */
  | 'changed';

type ProblemOptions = ErrorOptions & {
  /** The same message with nothing read from the data, for `mask`. A driver's problem without it is not shown there. */
  readonly withoutValues?: string;
};

/** A failure whose message is written for the user: it names the cause and, where there is one, the fix. */
export class Problem extends Error {
  readonly kind: ProblemKind;
  readonly withoutValues: string | undefined;
  /** The service's own code for the error and id for the query, by which to find it in the query history. */
  reference: { readonly code?: string | number; readonly query?: string } = {};

  constructor(kind: ProblemKind, message: string, options?: ProblemOptions) {
    super(message, options);
    this.kind = kind;
    this.withoutValues = options?.withoutValues;
  }

  /** Itself, if `change` leaves the message alone. Otherwise it has no cause, which would hold the first wording. */
  reworded(change: (message: string) => string): Problem {
    const message = change(this.message);
    if (message === this.message) return this;
    const withoutValues = this.withoutValues && change(this.withoutValues);
    return aboutQuery(new Problem(this.kind, message, { withoutValues }), this.reference);
  }
}

/** A complaint about one cell of the data, which can be worded without it. */
export class CellProblem extends Problem {
  constructor(cell: string, wording: (cell: string) => string) {
    super('input', wording(cell), { withoutValues: wording(MASK) });
  }
}

/** A driver's problem, with where it arose. */
export class SideProblem extends Problem {
  readonly side: Side;
  /** What the side was asked to do: "fetch rows". */
  readonly step: string;

  constructor(problem: Problem, side: Side, step: string, withoutValues = problem.withoutValues) {
    super(problem.kind, problem.message, { cause: problem.cause, withoutValues });
    this.side = side;
    this.step = step;
    this.reference = problem.reference;
  }
}

/** Notes on a driver's problem which query it is about. */
export function aboutQuery<Thrown>(error: Thrown, reference: Problem['reference']): Thrown {
  if (error instanceof Problem) error.reference = reference;
  return error;
}

export function isProblem(error: unknown, ...kinds: ProblemKind[]): error is Problem {
  return error instanceof Problem && kinds.includes(error.kind);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
