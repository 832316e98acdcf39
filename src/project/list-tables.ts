import { homeOf } from '../adapters/registry.ts';
import { type Both, both, onBoth, SIDES } from '../model/sides.ts';
import type { Project } from './project.ts';

type Listed = { readonly name: string; readonly present: Both<boolean> };

export async function listTables(project: Project, signal: AbortSignal): Promise<Listed[]> {
  if (project.onlyTable !== undefined) return [{ name: project.onlyTable, present: both(() => true) }];
  const found = await onBoth((side) => project.drivers[side].listTables({ signal }));
  const has = both((side) => new Set(found[side].map((name) => name.toLowerCase())));
  const claimed = both(() => new Set<string>());
  const listed = new Map<string, Listed>();
  for (const { spec } of project.configuredTables()) {
    const present = both((side) => {
      const name = (spec.names?.[side] ?? spec.name).toLowerCase();
      claimed[side].add(name);
      // A table in another schema is not in the list; comparing it will tell.
      return (
        has[side].has(name) ||
        ((name.includes('.') || project.dbt?.isElsewhere(name) === true) &&
          homeOf(project.connections[side]) !== undefined)
      );
    });
    listed.set(spec.name.toLowerCase(), { name: spec.name, present });
  }
  for (const side of SIDES) {
    for (const name of found[side]) {
      const id = name.toLowerCase();
      if (listed.has(id) || claimed[side].has(id)) continue;
      listed.set(id, { name, present: both((each) => has[each].has(id)) });
    }
  }
  return [...listed].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, table]) => table);
}
