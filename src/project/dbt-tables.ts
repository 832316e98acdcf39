// Between a project's tables and its dbt nodes.
import { MissingOrDenied } from '../adapters/remote/missing-or-denied.ts';
import { didYouMean } from '../config/nearest.ts';
import type { DbtNode, Manifest } from '../dbt/manifest.ts';
import { isProblem, Problem } from '../model/errors.ts';
import { type Both, onBoth, type Side } from '../model/sides.ts';
import { nameOn, type TableSpec } from '../model/spec.ts';
import type { DbtProject } from './dbt.ts';
import { newModelsOf } from './new-models.ts';
import type { Project, ProjectTable } from './project.ts';

export function noManifest(what: string, configPath: string): Problem {
  const fix = `Add \`dbt: { manifest: target/manifest.json }\` to ${configPath}.`;
  return new Problem('input', `${what} needs a dbt manifest. ${fix}`);
}

export function requireDbt({ dbt, configPath }: Project, what: string): DbtProject {
  if (!dbt) throw noManifest(what, configPath);
  return dbt;
}

/** By its name in the config or its dbt name. Throws a `Problem` if dbt knows neither. */
export function dbtNodeNamed(project: Project, manifest: Manifest, name: string): DbtNode {
  const nodes = [...manifest.nodes.values()];
  const found =
    manifest.nodes.get(project.dbt?.nodeFor(project.table(name).spec)?.id ?? '') ??
    nodes.findLast((node) => node.id === name || node.name.toLowerCase() === name.toLowerCase());
  if (found) return found;
  const tables = nodes.map(({ table }) => table);
  const hint = tables.length > 0 ? didYouMean(name, tables) : '';
  throw new Problem('input', `The dbt manifest ${manifest.path} has no table "${name}".${hint}`);
}

/** The config's tables, then the other tables that dbt builds. */
export function allTables(project: Project): ProjectTable[] {
  const listed = project.configuredTables();
  const names = new Set(listed.map(({ spec }) => spec.name.toLowerCase()));
  const others = project.dbt?.unlisted.filter(({ table }) => !names.has(table.toLowerCase())) ?? [];
  return [...listed, ...others.map(({ table }) => project.table(table))];
}

/** What the config calls a node's table, which may be neither side's name for it. */
export function tableNamer(project: Project): (node: DbtNode) => string {
  const configured = project.configuredTables().reverse();
  const names = new Map(configured.map(({ spec }) => [project.dbt?.nodeFor(spec)?.id, spec.name]));
  return (node) => names.get(node.id) ?? node.table;
}

/** Tells which sides have a table or a query, from one listing a side. Any failure but "no such table" rejects. */
export function presenceIn(project: Project, signal: AbortSignal): (spec: TableSpec) => Promise<Both<boolean>> {
  const { drivers } = project;
  const isNew = newModelsOf(project);
  const listings: Partial<Record<Side, Promise<Set<string>>>> = {};
  const list = async (side: Side) =>
    new Set((await drivers[side].listTables({ signal })).map((name) => name.toLowerCase()));
  return (spec) =>
    onBoth(async (side) => {
      if (spec.query?.[side] !== undefined) return true;
      listings[side] ??= list(side);
      const listed = await listings[side];
      const name = nameOn(spec, side);
      try {
        if (!listed.has(name.toLowerCase())) await drivers[side].describe(name, { signal });
        return true;
      } catch (error) {
        if (isProblem(error, 'no_such_table')) return false;
        if (error instanceof MissingOrDenied && side === 'old' && (await isNew(spec))) return false;
        throw error;
      }
    });
}
