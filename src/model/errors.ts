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

/** A failure whose message is written for the user: it names the cause and, where there is one, the fix. */
export class Problem extends Error {
  readonly kind: ProblemKind;

  constructor(kind: ProblemKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** A complaint about one cell of the data, which can be worded without it. */
export class CellProblem extends Problem {
  readonly wording: (cell: string) => string;

  constructor(cell: string, wording: (cell: string) => string) {
    super('input', wording(cell));
    this.wording = wording;
  }
}

export function isProblem(error: unknown, ...kinds: ProblemKind[]): error is Problem {
  return error instanceof Problem && kinds.includes(error.kind);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
