// Pairs the steps of a model's old SQL with those of its new SQL.
import { sameName } from '../../model/names.ts';
import { type Both, both } from '../../model/sides.ts';
import { ANY, upstreamOf } from '../../model/sql-graph.ts';
import { whyNotToRun } from '../compiled.ts';
import type { DbtNode, Manifest } from '../manifest.ts';
import type { ModelStep, ProjectSql } from './project-sql.ts';

/** A CTE, a model's last SELECT, or a stored model that the other side does not store, which has no `step`. */
export type Staged = {
  readonly stage: string;
  readonly name: string;
  readonly node: DbtNode;
  readonly step?: ModelStep;
};

/** The same node in the other side's project, whose name may be another. */
export function counterpartOf(node: DbtNode, { nodes }: Manifest): DbtNode | undefined {
  const same = nodes.get(node.id);
  if (same) return same;
  const alike = [...nodes.values()].filter(({ kind }) => (kind === 'source') === (node.kind === 'source'));
  return alike.find(({ name }) => sameName(name, node.name)) ?? alike.find(({ alias }) => sameName(alias, node.alias));
}

/** What a model is built from, back to the tables that both sides have, in the order in which it is built. */
function stagesOf(sql: ProjectSql, model: DbtNode, isOneSided: (node: DbtNode) => boolean): Staged[] {
  const { nodes } = sql.manifest;
  function isOwn(stage: string): boolean {
    const node = nodes.get(stage);
    return !node || (node.kind === 'model' && isOneSided(node));
  }
  const reached = new Set(upstreamOf(sql, model.id, [ANY], ({ stage }) => isOwn(stage)).map(({ stage }) => stage));
  return [...nodes.values()]
    .filter((node) => node === model || (reached.has(node.id) && isOwn(node.id)))
    .flatMap((node): Staged[] => {
      const runnable = whyNotToRun(node) ? [] : sql.stepsOf(node);
      const ctes = runnable.filter(({ stage, names }) => names.length > 0 && reached.has(stage));
      const stored = node === model || node.ephemeral ? [] : [{ stage: node.id, name: node.name, node }];
      return [...ctes.map((step) => ({ stage: step.stage, name: step.name, node: step.node, step })), ...stored];
    });
}

/** `daily` may have become `int_daily` or `int_orders__daily`, but `orders` is not `int_customer_orders`. */
const isStagedAs = (cte: Staged, stored: Staged) =>
  stored.name === stored.node.name && sameName(stored.name.replace(/^(?:.*__|[^_]+_)/, ''), cte.name);

/** The surest first. Names such as `final` are in many models, so a looser rule holds only where it leaves no choice. */
const MATCHES: readonly ((pair: Both<Staged>) => boolean)[] = [
  (pair) => sameName(pair.old.name, pair.new.name) && sameName(pair.old.node.name, pair.new.node.name),
  (pair) => sameName(pair.old.name, pair.new.name),
  (pair) => isStagedAs(pair.old, pair.new) || isStagedAs(pair.new, pair.old),
];

/** In the new side's order. The last SELECTs are not among them. */
export function sharedSteps(
  sql: Both<ProjectSql>,
  model: Both<DbtNode>,
  isOneSided: Both<(node: DbtNode) => boolean>,
): Both<Staged>[] {
  const stages = both((side) => stagesOf(sql[side], model[side], isOneSided[side]));
  const pairs: Both<Staged>[] = [];
  for (const matches of MATCHES) {
    const free = both((side) => stages[side].filter((each) => !pairs.some((pair) => pair[side] === each)));
    const fitting = free.new.flatMap((next) => free.old.map((old) => ({ old, new: next })).filter(matches));
    const rivals = (pair: Both<Staged>) =>
      fitting.some((other) => (other.old === pair.old) !== (other.new === pair.new));
    pairs.push(...fitting.filter((pair) => !rivals(pair)));
  }
  return pairs.sort((a, b) => stages.new.indexOf(a.new) - stages.new.indexOf(b.new));
}
