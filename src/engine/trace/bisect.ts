// Finds the first step of a model's SQL that diverges, by comparing both sides' SQL cut short.
import type { TableResult } from '../../model/result.ts';
import type { Use } from '../../model/sql-graph.ts';
import { Blame, type Evidence, type Link } from './blame.ts';
import type { Finding } from './findings.ts';

export type BisectOptions = Required<Evidence> & {
  /** In the stored table. */
  readonly start: Finding;
  /** The stages that both sides have, in the order of the SQL. The model's last SELECT ends them. */
  readonly shared: readonly string[];
  /** Gives nothing once no more should be run. `suspects` are those that are still open. */
  compare(stage: string, suspects: readonly string[]): Promise<TableResult | undefined>;
};

export type Bisected = {
  /** The earliest finding that accounts for `start`, or `start` itself. */
  readonly finding: Finding;
  /** Whether the way up goes on through a use, because no cut has a verdict on it. */
  passes(use: Use): boolean;
  /** The shared stages above `finding` that were never run. Empty if the search came to its end. */
  readonly open: readonly string[];
};

/**
 * A cut that agrees clears all that it is made from, and one that is to blame clears all after it. So each cut halves the
 * suspects, and a difference that does not reach `start` leads nowhere.
 */
export async function bisect({ start, shared, compare, ...evidence }: BisectOptions): Promise<Bisected> {
  const results = new Map<string, TableResult>();
  const resultOf = (stage: string) => results.get(stage) ?? evidence.resultOf(stage);
  for (;;) {
    const blame = new Blame({ ...evidence, resultOf });
    const { finding, uses } = blame.originsOf([start])[0] as Link;
    const open = shared.filter((stage) => !results.has(stage) && uses.some((use) => use.stage === stage));
    const middle = open[Math.floor((open.length - 1) / 2)];
    const result = middle === undefined ? undefined : await compare(middle, open);
    if (middle === undefined || !result) return { finding, open, passes: (use) => blame.passes(use) };
    results.set(middle, result);
  }
}
