// From the first step that diverges to the expression in each side's SQL.

import { engineOf } from '../../dbt/engine.ts';
import { likeliest } from '../../dbt/sql/likeliest.ts';
import { placeOf } from '../../dbt/sql/place.ts';
import type { ModelStep } from '../../dbt/sql/project-sql.ts';
import type { Staged } from '../../dbt/sql/shared-steps.ts';
import { suspectsIn } from '../../dbt/sql/suspects.ts';
import type { Driver } from '../../engine/driver.ts';
import { type Finding, partOf } from '../../engine/trace/findings.ts';
import { type Both, both } from '../../model/sides.ts';
import { ROWS, type Use } from '../../model/sql-graph.ts';
import type { FaultyStep } from '../../model/trace.ts';
import { withRewrite } from '../../present/words/trace.ts';
import { adviceOn } from '../../queries/corners/advice.ts';
import { type Corner, spelled } from '../../queries/corners/corner.ts';
import type { ModelSide } from './cuts.ts';

/** Advice for a pair of engines has the rewrite in it. For any other pair, the new side's dialect may know one. */
async function adviceFor(corner: Corner, sides: Both<ModelSide>, { dialect }: Driver): Promise<string> {
  const engines = both((side) => engineOf(sides[side].sql.manifest)?.dialect);
  const advice = adviceOn(corner, engines);
  if (advice !== corner.advice || engines.old === engines.new) return advice;
  const [rewrite, other] = spelled(corner, await dialect.corners()).rewrites;
  return rewrite && !other ? withRewrite(advice, rewrite) : advice;
}

/** The line that opens a step. */
function opening({ sql, names, nodes }: ModelStep) {
  const start = (names.at(-1) ?? nodes[0])?.offset ?? 0;
  return { start, end: start + (sql.slice(start).split('\n', 1)[0]?.length ?? 0) };
}

/** `passes` tells the stages before this one that no cut has cleared. */
export async function faultyStep(
  { result, column }: Finding,
  pair: Both<Staged>,
  sides: Both<ModelSide & { passes(use: Use): boolean }>,
  newDriver: Driver,
): Promise<FaultyStep | undefined> {
  const suspects = both((side) => {
    const { sql, passes } = sides[side];
    const key = result.key?.columns ?? [];
    const partsOf = (names: readonly string[]) => names.map((name) => partOf(result, name, side));
    const parts = column ? [partsOf([column.name]), [...partsOf(key), ROWS]] : [[...partsOf(key), ROWS]];
    return suspectsIn(sql, { stage: pair[side].stage, parts, passes });
  });
  const found = likeliest(suspects, column?.causes ?? result.causes);
  const [old, next] = [sides.old.sql, sides.new.sql];
  const step = found.new?.step ?? pair.new.step ?? next.stepsOf(pair.new.node).at(-1);
  if (!step) return undefined;
  return {
    name: pair.new.name,
    column: column?.name,
    old: found.old && placeOf(found.old.step, found.old.item, old.manifest),
    new: placeOf(step, found.new?.item ?? opening(step), next.manifest),
    result,
    corner: found.corner && { id: found.corner.id, advice: await adviceFor(found.corner, sides, newDriver) },
  };
}
