import type { Lineage } from '../../model/lineage.ts';
import type { TableResult } from '../../model/result.ts';
import type { StepState } from '../../model/trace.ts';
import { isMerelyEmpty, provenDifferent } from '../../model/verdicts.ts';

/** A difference found before a failure still stands; without one, an unfinished table is never taken to agree. */
export function stateOf(result: TableResult): StepState {
  if (isMerelyEmpty(result)) return 'unchecked';
  if (result.status === 'FAIL' || result.status === 'WARN' || provenDifferent(result)) return 'diverges';
  return result.status === 'PASS' ? 'agrees' : 'error';
}

/**
 * For each diverging node, the first diverging nodes upstream of it, or itself if there is none.
 * Divergence passes through nodes of which nothing is known, and stops at one that agrees.
 */
export function rootsByNode(lineage: Lineage, state: (id: string) => StepState | undefined): Map<string, string[]> {
  const reaching = new Map<string, string[]>();
  for (const { id, parents } of lineage.values()) {
    if (state(id) === 'agrees') continue;
    const inherited = [...new Set(parents.flatMap((parent) => reaching.get(parent) ?? []))];
    reaching.set(id, inherited.length === 0 && state(id) === 'diverges' ? [id] : inherited);
  }
  return new Map([...reaching].filter(([id]) => state(id) === 'diverges'));
}
