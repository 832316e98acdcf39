// From the first step that diverges to the expression in each side's SQL.
import { placeOf } from '../../dbt/sql/place.ts';
import type { ModelStep } from '../../dbt/sql/project-sql.ts';
import type { Staged } from '../../dbt/sql/shared-steps.ts';
import { likeliest, suspectsIn } from '../../dbt/sql/suspects.ts';
import { builtBy } from '../../engine/built-by.ts';
import type { Driver } from '../../engine/driver.ts';
import { type Finding, partOf } from '../../engine/trace/findings.ts';
import { type Both, both } from '../../model/sides.ts';
import { ROWS, type Use } from '../../model/sql-graph.ts';
import type { FaultyStep } from '../../model/trace.ts';
import { adviceOn } from '../../queries/corners/advice.ts';
import { type Corner, spelled } from '../../queries/corners/corner.ts';
import type { ModelSide } from './cuts.ts';

async function cornerFacts(corner: Corner, drivers: Both<Driver>): Promise<FaultyStep['corner']> {
  const advice = adviceOn(corner, builtBy(drivers));
  // Advice for a pair of engines has the rewrite in it. The catalogue's holds no SQL.
  const { rewrites } = spelled(corner, await drivers.new.dialect.corners());
  return {
    id: corner.id,
    advice,
    rewrite: advice === corner.advice && rewrites.length === 1 ? rewrites[0] : undefined,
  };
}

/** The line that opens a step. */
function opening({ sql, names }: ModelStep) {
  const start = names.at(-1)?.start ?? Math.max(0, sql.toLowerCase().lastIndexOf('select'));
  return { start, end: start + (sql.slice(start).split('\n', 1)[0]?.length ?? 0) };
}

/** `passes` tells the stages before this one that no cut has cleared. */
export async function faultyStep(
  { result, column }: Finding,
  pair: Both<Staged>,
  sides: Both<ModelSide & { passes(use: Use): boolean }>,
  drivers: Both<Driver>,
): Promise<FaultyStep | undefined> {
  const suspects = both((side) => {
    const { sql, syntax, passes } = sides[side];
    const key = result.key?.columns ?? [];
    const parts = (column ? [column.name, ...key] : key).map((name) => partOf(result, name, side));
    return suspectsIn(sql, syntax, { stage: pair[side].stage, parts: [...parts, ROWS], passes });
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
    corner: found.corner && (await cornerFacts(found.corner, drivers)),
  };
}
