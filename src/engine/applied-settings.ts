// The settings that changed how a table was compared, for its report.
import { isNumber, someType } from '../model/column-type.ts';
import { sameName } from '../model/names.ts';
import type { AppliedSetting } from '../model/result.ts';
import { type Both, both, SIDES } from '../model/sides.ts';
import { DEFAULT_TOLERANCE, type TableSpec } from '../model/spec.ts';
import { withSharedRenames } from './plan/column-settings.ts';
import type { Entry, Plan } from './plan/plan.ts';

function perSide(name: AppliedSetting['name'], values: Partial<Both<string>> = {}): AppliedSetting[] {
  if (values.old && values.old === values.new) return [{ name, value: values.old }];
  return SIDES.flatMap((side) => (values[side] ? { name, value: values[side], side } : []));
}

function renames(name: string, names?: Partial<Both<string>>): AppliedSetting[] {
  return perSide('names', names).filter(({ value }) => !sameName(value, name));
}

function ofColumn(entry: Entry, spec: TableSpec): AppliedSetting[] {
  const ignore: AppliedSetting[] = entry.ignored ? [{ name: 'ignore' }] : [];
  // An ignored column still matches rows, under its rules, if it is in the key.
  if (entry.ignored && !spec.key?.columns.some((name) => sameName(name, entry.name))) return ignore;
  const { compare = [], absTolerance, tolerance, sql } = entry.settings;
  const own = Object.entries(spec.columns ?? {}).find(([name]) => sameName(name, entry.name))?.[1];
  const hasNumbers = Object.values(entry.sides).some((side) => side && someType(side.parsed, isNumber));
  return [
    ...ignore,
    ...compare.map((value) => ({ name: 'compare' as const, value })),
    ...(absTolerance ? [{ name: 'abs_tolerance' as const, value: String(absTolerance) }] : []),
    // Even the default's value is looser on a column, as the cap on a row's gap then goes.
    ...(tolerance !== undefined && hasNumbers ? [{ name: 'tolerance' as const, value: String(tolerance) }] : []),
    ...perSide('sql', own?.sqlAsWritten ?? sql),
    ...renames(entry.name, own?.names),
  ];
}

/** These are known before the sides are read. */
export function querySettings({ query, queryAsWritten, tried }: TableSpec): AppliedSetting[] {
  const shown = both((side) => queryAsWritten?.[side] ?? query?.[side]);
  if (!tried) return perSide('query', shown);
  return [...perSide('query', { old: shown.old }), { name: 'query', side: 'new', model: tried.model }];
}

export function appliedSettings(given: TableSpec, plan: Plan): AppliedSetting[] {
  const spec = withSharedRenames(given, plan.sources);
  const shared = new Map<string, AppliedSetting & { columns: string[] }>();
  for (const entry of plan.entries) {
    for (const setting of ofColumn(entry, spec)) {
      const id = JSON.stringify(setting);
      const found = shared.get(id) ?? { ...setting, columns: [] };
      found.columns.push(entry.name);
      shared.set(id, found);
    }
  }
  const { tolerance = DEFAULT_TOLERANCE } = spec;
  const storedNames = both((side) => (spec.query?.[side] === undefined ? spec.names?.[side] : undefined));
  return [
    ...querySettings(spec),
    ...(tolerance === DEFAULT_TOLERANCE ? [] : [{ name: 'tolerance' as const, value: String(tolerance) }]),
    ...shared.values(),
    ...renames(spec.name, storedNames),
  ];
}
