// The gate's decisions, in words.
import { judgementOf, pinObstacle } from '../engine/gate/status.ts';
import { assessWaivers } from '../engine/gate/waivers.ts';
import type { GateTable, Waiver } from '../model/gate.ts';
import type { TableResult } from '../model/result.ts';
import type { TableSpec } from '../model/spec.ts';
import { PIN_OBSTACLES, wordJudgement, wordWaivers } from '../present/words/gate.ts';

/** Adds the tier and the waivers to a comparison's result, and sets the status that the gate gives it. */
export function judge(table: GateTable, found: TableResult, today?: string): TableResult {
  return { ...wordJudgement(found, judgementOf(table, found, today)), tier: table.tier, blocking: table.blocking };
}

/** Records each waiver with its state, and notes why one is exceeded. The status is left alone. */
export function withWaivers(result: TableResult, waivers: readonly Waiver[]): TableResult {
  return wordWaivers(result, assessWaivers(result, waivers));
}

/** Why a guessed key is not fit to pin, or `undefined` if it is. */
export function whyNotToPin(spec: TableSpec, found: TableResult): string | undefined {
  const obstacle = pinObstacle(spec, found);
  return obstacle && PIN_OBSTACLES[obstacle];
}
