/** Up to this many differing rows are counted exactly. */
export const EXACT_ROWS = 1000;

/** How much the method may fetch. Only tests pass their own, to reach every branch with small tables. */
export type Limits = {
  /** Leads fetched to estimate a count: 1,000 put the error near 3%. */
  readonly sampleLeads: number;
  /** Up to this many leads are all fetched, so that their count is exact. */
  readonly exactLeads: number;
  /** Leads fetched at most in one round, to tell rounding from real differences. */
  readonly leadBudget: number;
  /** Rows fetched in one statement, which only heavily repeated keys reach. */
  readonly fetchRows: number;
  /** Differing keys that one sketch holds. */
  readonly sketchKeys: number;
  /** One-sided keys above which their count may be an estimate. */
  readonly exactKeys: number;
  /** Keys that a statement may list, over and above what the dialect's size limit allows. */
  readonly listedKeys: number;
  /** Repeated keys that are fetched outright, so that the others can be treated as unique. */
  readonly repeatedKeys: number;
  /** Rows of one column read in one statement, to hold each against a waiver's `max_gap`. */
  readonly pageRows: number;
  readonly batchColumns: number;
  /** Tables up to this many cells get exact medians and distinct counts. Larger ones, a sample of a quarter as many. */
  readonly exactCells: number;
  /** The fewest rows behind an approximate median. */
  readonly medianRows: number;
  /** Rows that key guessing reads from each side before it checks its candidates on all of them. */
  readonly guessRows: number;
};

const LOCAL: Limits = {
  sampleLeads: 1000,
  exactLeads: 5000,
  leadBudget: 50_000,
  fetchRows: 200_000,
  sketchKeys: 1_000_000,
  exactKeys: 2_000_000,
  listedKeys: 1_000_000,
  repeatedKeys: 1000,
  pageRows: 2_000_000,
  batchColumns: 24,
  exactCells: 400_000,
  medianRows: 1000,
  guessRows: 10_000,
};

const REMOTE: Limits = {
  ...LOCAL,
  exactLeads: 1500,
  leadBudget: 12_000,
  fetchRows: 30_000,
  batchColumns: 80,
  guessRows: 5000,
};

export function limitsFor(remote: boolean): Limits {
  return remote ? REMOTE : LOCAL;
}
