// From the first step that diverges to the expression in each side's SQL.

import { engineOf } from '../../dbt/engine.ts';
import { type Accusation, likeliest, lineToFix } from '../../dbt/sql/likeliest.ts';
import { placeOf } from '../../dbt/sql/place.ts';
import type { ModelStep } from '../../dbt/sql/project-sql.ts';
import type { Staged } from '../../dbt/sql/shared-steps.ts';
import { suspectsIn } from '../../dbt/sql/suspects.ts';
import type { Driver } from '../../engine/driver.ts';
import { type Finding, partOf } from '../../engine/trace/findings.ts';
import { type Both, both, type Side } from '../../model/sides.ts';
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

/** No text, at the line that opens a step. */
function opening({ names, nodes }: ModelStep) {
  const start = (names.at(-1) ?? nodes[0])?.offset ?? 0;
  return { start, end: start };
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
  const [found = {}, ...others] = likeliest(suspects, column?.causes ?? result.causes);
  function placeIn(accusation: Accusation, side: Side) {
    const suspect = accusation[side];
    return suspect && placeOf(suspect.step, suspect.item, sides[side].sql.manifest, lineToFix(accusation, side));
  }
  const step = pair.new.step ?? sides.new.sql.stepsOf(pair.new.node).at(-1);
  const place = placeIn(found, 'new') ?? (step && placeOf(step, opening(step), sides.new.sql.manifest));
  if (!place) return undefined;
  return {
    name: pair.new.name,
    column: column?.name,
    old: placeIn(found, 'old'),
    new: place,
    alsoChanged: others.flatMap((each) => placeIn(each, 'new') ?? []),
    result,
    corner: found.corner && { id: found.corner.id, advice: await adviceFor(found.corner, sides, newDriver) },
  };
}
