import { builtTables, readManifest } from '../../dbt/manifest.ts';
import { adapterOfTarget, readDbtProject, readTargets, type Target } from '../../dbt/profiles.ts';
import { Problem } from '../../model/errors.ts';
import { otherSide, SIDES, type Side } from '../../model/sides.ts';
import type { Asker } from './questions.ts';
import { flagOf, flagValue } from './settings.ts';
import type { DraftSide } from './sides.ts';

export type DbtStart = {
  readonly manifestPath: string;
  readonly tables: readonly string[];
  readonly sides: Partial<Record<Side, DraftSide>>;
  readonly notes: readonly string[];
};

const only = (targets: readonly Target[]) => (targets.length === 1 ? targets[0] : undefined);

function listed(targets: readonly Target[]): string {
  return targets.map((target) => `${target.fullName} (${target.adapter})`).join(', ');
}

function named(name: string, own: readonly Target[], all: readonly Target[]): Target {
  const target = only(own.filter((each) => each.name === name)) ?? all.find((each) => each.fullName === name);
  if (target) return target;
  throw new Problem('input', `"${name}" does not name one target in profiles.yml. It has: ${listed(all)}.`);
}

/** The target that is named after the side, else the only one on the side's usual warehouse. */
function evident(side: Side, candidates: readonly Target[]): Target | undefined {
  return (
    only(candidates.filter(({ name }) => name === side)) ??
    only(
      candidates.filter(
        ({ adapter, name }) => adapterOfTarget(adapter)?.init.usualSide === side && name !== otherSide(side),
      ),
    )
  );
}

async function chooseTargets(
  sides: readonly Side[],
  all: Target[],
  profile: string | undefined,
  options: object,
  asker?: Asker,
) {
  const own = all.some((target) => target.profile === profile) ? all.filter((each) => each.profile === profile) : all;
  const chosen: Partial<Record<Side, Target>> = {};
  const free = (targets: readonly Target[]) =>
    targets.filter((target) => adapterOfTarget(target.adapter) && !Object.values(chosen).includes(target));
  for (const side of sides) {
    const name = flagValue(options, side, 'target');
    if (name !== undefined) chosen[side] = named(name, own, all);
  }
  for (const side of sides) chosen[side] ??= evident(side, free(own));
  const open = sides.filter((side) => !chosen[side]);
  if (open.length > 0 && !asker) {
    const flags = open.map((side) => `${flagOf(side, 'target')} or ${flagOf(side, 'type')}`).join(', and ');
    throw new Problem('input', `Say which dbt target to compare with ${flags}. profiles.yml has: ${listed(all)}.`);
  }
  for (const side of open) {
    const choices = free([...new Set([...own, ...all])]).map((value) => ({ value, label: listed([value]) }));
    const neither = { value: undefined, label: 'None of them' };
    chosen[side] = await asker?.choose<Target | undefined>(
      `Which dbt target is the ${side} side?`,
      [...choices, neither],
      choices[0]?.value,
    );
  }
  return chosen;
}

/** What a dbt project says. A side that flags describe from scratch takes nothing from profiles.yml. */
export async function startFromDbt(
  folder: string,
  options: { profilesDir?: string },
  asker?: Asker,
): Promise<DbtStart> {
  const project = await readDbtProject(folder);
  const manifest = await readManifest(project.manifestPath);
  const given = (side: Side, flag: string) => flagValue(options, side, flag) !== undefined;
  const wanted = SIDES.filter((side) => given(side, 'target') || !(given(side, 'type') || given(side, 'path')));
  const targets = wanted.length > 0 ? await readTargets(project, options.profilesDir) : [];
  const chosen = await chooseTargets(wanted, targets, project.profile ?? manifest.projectName, options, asker);

  const sides: Partial<Record<Side, DraftSide>> = {};
  const notes: string[] = [];
  for (const side of wanted) {
    const target = chosen[side];
    if (!target) continue;
    const { connection, notes: own } = target.translate();
    sides[side] = connection as DraftSide;
    notes.push(`The ${side} side is dbt's target ${listed([target])}.`, ...own);
  }
  return { manifestPath: manifest.path, tables: builtTables(manifest).map(({ table }) => table), sides, notes };
}
