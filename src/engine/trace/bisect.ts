// Finds the first step of a model's SQL that diverges, by comparing both sides' SQL cut short.
import type { TableResult } from '../../model/result.ts';
import type { Use } from '../../model/sql-graph.ts';
import { Blame, type Evidence, type Link } from './blame.ts';
import { type Finding, isConclusive } from './findings.ts';

export type BisectOptions = Evidence & {
  /** In the stored table. */
  readonly start: Finding;
  /** The stages that both sides have, in the order of the SQL. The model's last SELECT ends them. */
  readonly shared: readonly string[];
  /** Gives nothing once no more should be run. `open` are the stages that may yet be asked for. */
  compare(stage: string, open: readonly string[]): Promise<TableResult | undefined>;
};

export type Bisected = {
  /** The earliest finding that accounts for `start`, or `start` itself. */
  readonly finding: Finding;
  /** Where the difference may start: one stage if the search came to its end, and none if the SQL does not show it. */
  readonly suspects: readonly string[];
  /** The stages whose cuts have a verdict. */
  readonly settled: readonly string[];
  /** The stages that diverge in a way that accounts for `start`. */
  readonly blamed: readonly string[];
  /** Whether the way up goes on through a use, because nothing has a verdict on it. */
  passes(use: Use): boolean;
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
    const above = shared.filter((stage) => uses.some((use) => use.stage === stage));
    const open = above.filter((stage) => !results.has(stage));
    const middle = open[Math.floor((open.length - 1) / 2)];
    const result = middle && (await compare(middle, open));
    if (middle && result) {
      results.set(middle, result);
      continue;
    }
    const settled = [...results].filter(([, each]) => isConclusive(each)).map(([stage]) => stage);
    // Before a cut that diverges, one that failed is searched as part of it.
    const suspects = finding === start ? above.filter((stage) => !settled.includes(stage)) : [...open, finding.stage];
    const blamed = blame.links.map((link) => link.finding.stage);
    return { finding, suspects, settled, blamed, passes: (use) => blame.passes(use) };
  }
}
