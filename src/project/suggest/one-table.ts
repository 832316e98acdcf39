// What to suggest for one table: first what pairs its columns and rows, then rules for what still differs.
import { pinObstacle } from '../../engine/gate/status.ts';
import type { ColumnFacts, KeyFacts } from '../../model/facts.ts';
import { sameName } from '../../model/names.ts';
import type { TableResult } from '../../model/result.ts';
import { onBoth } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import type { Count, Proposal, Remainder, SettingChange } from '../../model/suggestion.ts';
import { agrees, keysDiffer, sharesNoKey } from '../../model/verdicts.ts';
import { pairedByContent, pairedByName } from './column-names.ts';
import { countOf, findRules } from './column-rules.ts';
import { findKeyRules, findLateness, oneSidedKeys } from './one-sided-keys.ts';
import type { Found, Trials } from './trials.ts';

export type TableSuggestions = {
  readonly proposals: readonly Proposal[];
  /** The names of its columns, on either side. */
  readonly columns: readonly string[];
  /** What would still differ under all the proposals. */
  readonly left: readonly Remainder[];
};

/** The columns that need not be read again. A guess needs them all, and a late load shows only in the dates. */
function settledIn({ key, columns }: TableResult): string[] {
  if (!key || key.source === 'guessed' || keysDiffer(key)) return [];
  return columns.flatMap(({ name, verdict }) => (agrees(verdict) && !key.columns.includes(name) ? name : []));
}

/** A run needs the table listed, and its key pinned. */
function listing({ project }: Trials, spec: TableSpec, result: TableResult): Found[] {
  const { key } = result;
  if (key?.source === 'guessed' && key.matched > 0 && !pinObstacle(spec, result)) {
    return [{ change: { kind: 'key', columns: key.columns }, kinds: ['keys'], grounds: { kind: 'unique_key' } }];
  }
  const isListed = project.table(spec.name).configured || project.dbt?.nodeFor(spec) !== undefined;
  return isListed ? [] : [{ change: { kind: 'key' }, kinds: ['keys'], grounds: { kind: 'on_both_sides' } }];
}

function remainders(
  table: string,
  key: KeyFacts | null,
  oneSided: Count,
  columns: readonly ColumnFacts[],
): Remainder[] {
  const rows = oneSided.rows + (key?.uneven ? Math.max(1, Math.abs(key.duplicates_new - key.duplicates_old)) : 0);
  const inColumns = columns.flatMap((column): Remainder[] => {
    const { name, verdict, differing_rows } = column;
    if (differing_rows > 0) return [{ table, column: name, rows: countOf(column) }];
    return verdict === 'missing' || (verdict === 'not_compared' && key?.matched) ? [{ table, column: name }] : [];
  });
  return [...(rows > 0 ? [{ table, rows: { ...oneSided, rows } }] : []), ...inColumns];
}

/** `named` pairs the table with its partner. `known` is a result under the present settings. */
export async function suggestForTable(
  trials: Trials,
  table: string,
  named: readonly SettingChange[],
  known?: TableResult,
): Promise<TableSuggestions> {
  const given = trials.specWith(table, named);
  const stored = await onBoth((side) => trials.columns(side, given));
  const settled = known ? settledIn(known) : [];

  async function compare(changes: readonly SettingChange[]) {
    const spec = trials.specWith(table, changes);
    const trial = await trials.compare({ ...spec, ignore: [...(spec.ignore ?? []), ...settled] });
    // dbt's key may be a surrogate that was rehashed.
    const isUseless = spec.key?.source === 'dbt' && !spec.snapshot && sharesNoKey(trial.result);
    return { table, changes, ...(isUseless ? await trials.compare({ ...spec, key: undefined }) : trial) };
  }

  const byName = pairedByName(given, stored);
  let baseline = await compare([...named, ...byName]);
  const keyRules = await findKeyRules(trials, baseline);
  if (keyRules.length > 0) baseline = await compare([...baseline.changes, ...keyRules.map(({ change }) => change)]);
  const byContent = await pairedByContent(trials, baseline, stored);
  if (byContent.length > 0) baseline = await compare([...baseline.changes, ...byContent]);
  const [rules, late] = await Promise.all([findRules(trials, baseline), findLateness(trials, baseline)]);

  const { facts, result } = baseline;
  const rows = facts.key?.matched ?? 0;
  const renames = [...byName, ...byContent].map((change): Found => {
    const agreeing = rows - (rules.columns.find(({ name }) => sameName(name, change.column))?.differing_rows ?? 0);
    return {
      change,
      kinds: ['names'],
      grounds: { kind: 'same_column', byName: byName.includes(change), agreeing, rows },
    };
  });
  const found = [...renames, ...keyRules, ...rules.found, ...(late ? [late] : []), ...listing(trials, given, result)];
  return {
    proposals: found.map((each) => ({ ...each, table })),
    columns: [...settled, ...[...facts.columns, ...stored.old, ...stored.new].map(({ name }) => name)],
    left: remainders(table, facts.key, late?.grounds.after ?? oneSidedKeys(facts), rules.columns),
  };
}
