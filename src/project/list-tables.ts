import { homeOf } from '../adapters/registry.ts';
import { nameWithin } from '../model/names.ts';
import { type Both, both, onBoth, otherSide, SIDES, type Side } from '../model/sides.ts';
import { nameOn, type TableSpec } from '../model/spec.ts';
import type { ListedTable, Project } from './project.ts';

export type TableListing = {
  readonly listed: ListedTable[];
  /** Each side's own names for its tables that have no partner. */
  readonly unpaired: Both<string[]>;
};

export async function listTables(project: Project, signal: AbortSignal): Promise<TableListing> {
  if (project.onlyTable !== undefined) {
    return { listed: [{ name: project.onlyTable, present: both(() => true) }], unpaired: both(() => []) };
  }
  const found = await onBoth((side) => project.drivers[side].listTables({ signal }));
  const has = both((side) => new Set(found[side].map((name) => name.toLowerCase())));
  const claimed = both(() => new Set<string>());
  const paired = both(() => new Set<string>());
  const listed = new Map<string, ListedTable>();
  // Where old and new tables lie side by side, each listing holds both.
  const onePlace = JSON.stringify(project.connections.old) === JSON.stringify(project.connections.new);

  function add(spec: TableSpec, mayBeElsewhere: boolean): void {
    const stored = both((side) => nameOn(spec, side).toLowerCase());
    // A table in another schema is not in the list; comparing it will tell.
    const isElsewhere = (side: Side) =>
      (stored[side].includes('.') || project.dbt?.isElsewhere(stored[side]) === true) &&
      homeOf(project.connections[side]) !== undefined;
    const present = both(
      (side) =>
        spec.query?.[side] !== undefined || has[side].has(stored[side]) || (mayBeElsewhere && isElsewhere(side)),
    );
    for (const side of SIDES) {
      for (const place of onePlace ? SIDES : [side]) {
        claimed[place].add(stored[side]);
        if (present[otherSide(side)]) paired[place].add(stored[side]);
      }
    }
    listed.set(spec.name.toLowerCase(), { name: spec.name, present });
  }

  for (const { spec } of project.configuredTables()) add(spec, true);
  const patterns = project.namePatterns();
  const patternedFirst = SIDES.toSorted((a, b) => Number(!patterns[a]) - Number(!patterns[b]));
  const unclaimed = (side: Side) => found[side].filter((name) => !claimed[side].has(name.toLowerCase()));
  for (const side of patternedFirst) {
    for (const stored of unclaimed(side)) {
      const name = patterns[side] ? nameWithin(patterns[side], stored) : stored;
      if (name !== undefined && !listed.has(name.toLowerCase())) add(project.table(name).spec, false);
    }
  }
  // What is left does not fit the side's pattern, or has a name that the config gives to another table.
  for (const side of SIDES) {
    for (const name of unclaimed(side).filter((each) => !listed.has(each.toLowerCase()))) {
      listed.set(name.toLowerCase(), { name, present: both((each) => each === side) });
    }
  }
  return {
    listed: [...listed].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, table]) => table),
    unpaired: both((side) => found[side].filter((name) => !paired[side].has(name.toLowerCase()))),
  };
}
