// Follows differences up the SQL to where they start, from results that are at hand. It compares nothing.
import type { TableResult } from '../../model/result.ts';
import { ANY, type Part, ROWS, type SqlGraph, type Use, upstreamOf } from '../../model/sql-graph.ts';
import { type Finding, findingsOf, isConclusive, keyParts, unknownParts } from './findings.ts';
import { isLargeEnough, rowsOf } from './size.ts';

export type Evidence = {
  readonly graph: SqlGraph;
  resultOf(stage: string): TableResult | undefined;
  /** Nothing above such a stage is looked at, and it is blamed for nothing. */
  stopsAt?(stage: string): boolean;
  /** Its SQL is known to compute the same on both sides, so the fault lies above, however small it seems. */
  isUnchanged?(finding: Finding): boolean;
};

/** What a project's SQL tells. */
export type SqlEvidence = Pick<Evidence, 'graph' | 'isUnchanged'>;

/** A finding on the way up, and what it owes to the nearest stages above it that have a verdict. */
export type Link = {
  readonly finding: Finding;
  /** All that it is made from, as far as those stages. */
  readonly uses: readonly Use[];
  /** Their findings among that, large enough or not. */
  readonly related: readonly Finding[];
  /** Where it starts: itself, if nothing above accounts for it. */
  readonly origins: readonly Finding[];
};

/** A key that holds all of the source's unique key stands for one row of it, whatever the filters choose. */
function sameGrain(source: TableResult | undefined, key: readonly Part[]): boolean {
  const unique = source?.key?.duplicates_old === 0 && source.key.duplicates_new === 0;
  return unique && keyParts(source).every((part) => key.includes(part));
}

function affects(cause: Finding, { part }: Use, effect: Finding): boolean {
  const [lacking, alsoLacking] = [effect, cause].map(({ column }) => column?.verdict === 'missing');
  if (lacking) return Boolean(alsoLacking) && cause.part === effect.part;
  if (part === ANY || cause.part === ANY) return true;
  if (cause.part === part) return !alsoLacking;
  // A changed value in a key shows as a lost row and an added one.
  const { key } = cause.result;
  return cause.part === ROWS && Boolean(key?.only_old && key.only_new) && keyParts(cause.result).includes(part);
}

/** A waived difference is known, and is offered as a cause only where the SQL and the values bear that out. */
const isExcused = ({ waived, result }: Finding, { part }: Use) => waived && (part === ANY || result.masked);

/** It remembers what it has worked out, so the evidence must not change meanwhile. */
export class Blame {
  readonly #evidence: Evidence;
  readonly #links = new Map<string, Link>();
  readonly #stages = new Map<string, { findings: Finding[]; passes(part: Part): boolean }>();

  constructor(evidence: Evidence) {
    this.#evidence = evidence;
  }

  /** Every finding that has been followed. */
  get links(): Link[] {
    return [...this.#links.values()];
  }

  /** Where these findings of one stage start: in that stage first, then in the findings' order. */
  originsOf(findings: readonly Finding[]): Link[] {
    const origins = new Set(findings.flatMap((finding) => this.#link(finding).origins));
    const isAbove = ({ stage }: Finding) => Number(stage !== findings[0]?.stage);
    return [...origins].sort((a, b) => isAbove(a) - isAbove(b)).map((origin) => this.#link(origin));
  }

  /** Whether nothing is known of this part, so that what it is made from has to be looked at. */
  passes({ stage, part }: Use): boolean {
    return this.#stage(stage).passes(part);
  }

  #stage(stage: string) {
    let known = this.#stages.get(stage);
    if (!known) {
      const stops = this.#evidence.stopsAt?.(stage);
      const result = stops ? undefined : this.#evidence.resultOf(stage);
      const unknown = result && isConclusive(result) ? unknownParts(result) : undefined;
      known = {
        findings: result ? findingsOf(stage, result) : [],
        passes: (part) => !stops && (unknown?.includes(part) ?? true),
      };
      this.#stages.set(stage, known);
    }
    return known;
  }

  #usesOf({ stage, part, result, column }: Finding): Use[] {
    const { graph, resultOf } = this.#evidence;
    const upstream = (parts: readonly Part[]) => upstreamOf(graph, stage, parts, (use) => this.passes(use));
    // A column that one side lacks is not in that side's SQL to be followed.
    if (column?.verdict === 'missing') return upstream([ANY]);
    const key = keyParts(result);
    const values = upstream([part]);
    if (!column) return [...values, ...upstream(key)];
    const suppliers = new Set(values.map((use) => use.stage));
    const hasOtherGrain = (use: Use) => !sameGrain(resultOf(use.stage), key);
    return [
      ...values,
      // Other values under a computed key may be other rows under it.
      ...upstream(key).filter((use) => use.path.gathered || use.path.spread || hasOtherGrain(use)),
      // Filters decide a value too where they choose among a supplier's rows, as `WHERE is_current` does.
      ...upstream([ROWS]).filter((use) => result.key?.uneven || (suppliers.has(use.stage) && hasOtherGrain(use))),
    ];
  }

  /** A table that was not compared, and is built from none, may be of any size. */
  #mostRows({ result }: Finding, uses: readonly Use[]): number {
    const { graph, resultOf } = this.#evidence;
    const sizes = [...new Set(uses.filter(({ path }) => path.gathered).map(({ stage }) => stage))].map((stage) => {
      const found = resultOf(stage);
      if (found) return rowsOf(found);
      return graph.modelOf(stage) === stage && graph.usesOf(stage, ROWS).length === 0 ? Infinity : 0;
    });
    return Math.max(rowsOf(result), ...sizes);
  }

  #link(finding: Finding): Link {
    const id = `${finding.stage} ${finding.part}`;
    const known = this.#links.get(id);
    if (known) return known;
    const uses = this.#usesOf(finding);
    const related = uses.flatMap((use) => {
      const causes = this.#stage(use.stage).findings.filter((cause) => affects(cause, use, finding));
      return causes.map((cause) => ({ cause, use }));
    });
    const offered = related.filter(({ cause, use }) => !isExcused(cause, use));
    const mostRows = offered.length > 0 ? this.#mostRows(finding, uses) : 0;
    const large = offered.filter(({ cause, use }) => isLargeEnough(cause, finding, use.path, mostRows));
    const isInnocent = offered.length > 0 && large.length === 0 && this.#evidence.isUnchanged?.(finding);
    const above = (isInnocent ? offered : large).flatMap(({ cause }) => this.#link(cause).origins);
    const origins = above.length > 0 ? [...new Set(above)] : [finding];
    const link = { finding, uses, related: related.map(({ cause }) => cause), origins };
    this.#links.set(id, link);
    return link;
  }
}
