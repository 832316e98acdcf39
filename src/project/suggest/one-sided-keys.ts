// Harmless reasons for which a side lacks keys: it spells them another way, or it is a load behind.
import type { TableFacts } from '../../model/facts.ts';
import { SIDES } from '../../model/sides.ts';
import { COMMON } from '../../model/spec.ts';
import type { Count, SettingChange } from '../../model/suggestion.ts';
import type { Baseline, Found, Trials } from './trials.ts';

export function oneSidedKeys({ key }: TableFacts): Count {
  return { rows: key ? key.only_old + key.only_new : 0, estimated: key?.estimated ?? false };
}

async function keysUnder(trials: Trials, { table, changes, facts }: Baseline, more: readonly SettingChange[]) {
  return trials.compareOnly(trials.specWith(table, [...changes, ...more]), facts.key?.columns ?? [], []);
}

const surplus = ({ key }: TableFacts) => (key ? key.duplicates_old + key.duplicates_new : 0);

/** The fewest rules under which a text key matches as well as it can. None may make two keys of a side one. */
export async function findKeyRules(trials: Trials, baseline: Baseline): Promise<Found[]> {
  const { key, columns } = baseline.facts;
  if (!key?.only_old || !key.only_new || key.estimated) return [];
  const texts = columns.filter(
    ({ name, types }) =>
      key.columns.includes(name) &&
      SIDES.every((side) => trials.project.drivers[side].dialect.parseType(types[side] ?? '').family === 'text'),
  );
  const before = oneSidedKeys(baseline.facts);

  async function tryOn(column: string, ...rules: ('trimmed' | 'caseless')[]) {
    const change = { kind: 'compare', column, rules } as const;
    const facts = await keysUnder(trials, baseline, [change]);
    const after = surplus(facts) > surplus(baseline.facts) ? before : oneSidedKeys(facts);
    return { change, kinds: rules, grounds: { kind: 'keys', before, after } as const };
  }

  const found: Found[] = [];
  for (const { name } of texts) {
    const widest = await tryOn(name, 'trimmed', 'caseless');
    if (widest.grounds.after.rows >= before.rows) continue;
    const single = [await tryOn(name, 'trimmed'), await tryOn(name, 'caseless')];
    found.push(single.find(({ grounds }) => grounds.after.rows <= widest.grounds.after.rows) ?? widest);
  }
  return found;
}

export async function findLateness(trials: Trials, baseline: Baseline) {
  const { table, changes, facts } = baseline;
  const column = facts.causes.find(({ pattern }) => pattern === 'after_last_load')?.columns?.[0];
  // A side that has under half of the rows is more than a load behind.
  const isFarBehind = oneSidedKeys(facts).rows > (facts.key?.matched ?? 0);
  if (column === undefined || isFarBehind || trials.specWith(table, changes).until === COMMON) return undefined;
  const change = { kind: 'until_common', column } as const;
  const [before, after] = [oneSidedKeys(facts), oneSidedKeys(await keysUnder(trials, baseline, [change]))];
  return after.rows < before.rows
    ? ({ change, kinds: ['until'], grounds: { kind: 'keys', before, after } } as const)
    : undefined;
}
