// What to suggest for one table. Every rule is tried in a comparison before it is proposed.
import { pinObstacle } from '../../engine/gate/status.ts';
import { type Candidate, candidatesFor } from '../../engine/suggest/proposals.ts';
import type { ColumnFacts, TableFacts } from '../../model/facts.ts';
import { sameName } from '../../model/names.ts';
import type { TableResult } from '../../model/result.ts';
import { both, onBoth, SIDES } from '../../model/sides.ts';
import { COMMON } from '../../model/spec.ts';
import type { Count, Proposal, Remainder, SettingChange } from '../../model/suggestion.ts';
import { agrees, keysDiffer, sharesNoKey } from '../../model/verdicts.ts';
import { nameOn } from '../list-tables.ts';
import { pairedByContent, pairedByName } from './column-names.ts';
import type { Trial, Trials } from './trials.ts';

export type TableSuggestions = {
  readonly proposals: readonly Proposal[];
  /** The names of its columns, on either side. */
  readonly columns: readonly string[];
  /** What would still differ under all the proposals. */
  readonly left: readonly Remainder[];
};

type Found = Omit<Proposal, 'table'>;

/** A column may need several rules, and each round tries one more. */
const ROUNDS = 4;
/** An estimate may fall this far by chance. */
const CLEARLY_FEWER = 0.7;

const countOf = ({ differing_rows: rows, estimated }: ColumnFacts): Count => ({ rows, estimated });

function oneSidedKeys({ key }: TableFacts): Count {
  return { rows: key ? key.only_old + key.only_new : 0, estimated: key?.estimated ?? false };
}

/** Tries a change on each column that differs, and goes on from those that leave fewer rows. */
async function findRules(trials: Trials, table: string, base: readonly SettingChange[], first: Trial) {
  const { drivers } = trials.project;
  const columns = new Map(first.facts.columns.map((column) => [column.name, column]));
  const tried = new Set<string>();
  const found: Found[] = [];

  function nextFor(column: ColumnFacts): Candidate | undefined {
    const types = both((side) =>
      column.types[side] === null ? undefined : drivers[side].dialect.parseType(column.types[side]),
    );
    const next = candidatesFor(column, types).find(({ change }) => !tried.has(JSON.stringify(change)));
    if (next) tried.add(JSON.stringify(next.change));
    return next;
  }

  for (let round = 0; round < ROUNDS; round++) {
    const open: (Candidate & { readonly before: Count })[] = [];
    for (const column of columns.values()) {
      const candidate = nextFor(column);
      const before = countOf(column);
      if (candidate && candidate.change.kind !== 'ignore') open.push({ ...candidate, before });
      else if (candidate) {
        const side = SIDES.find((each) => column.verdict === 'missing' && column.types[each] !== null);
        const after = { rows: 0, estimated: false };
        found.push({ ...candidate, grounds: side ? { kind: 'one_sided', side } : { kind: 'rows', before, after } });
        columns.delete(column.name);
      }
    }
    if (open.length === 0) break;
    const spec = trials.specWith(table, [...base, ...[...found, ...open].map(({ change }) => change)]);
    const trial = await trials.compareOnly(
      spec,
      first.result,
      open.map(({ change }) => change.column),
    );
    for (const { change, kinds, before } of open) {
      const now = trial.columns.find(({ name }) => name === change.column);
      if (!now || now.verdict === 'not_compared') continue;
      if (now.differing_rows >= before.rows * (before.estimated ? CLEARLY_FEWER : 1)) continue;
      found.push({ change, kinds, grounds: { kind: 'rows', before, after: countOf(now) } });
      columns.set(now.name, now);
    }
  }
  return { found, columns: [...columns.values()] };
}

async function findLateness(
  trials: Trials,
  table: string,
  base: readonly SettingChange[],
  { facts, result }: Trial,
): Promise<Found[]> {
  const column = facts.causes.find(({ pattern }) => pattern === 'after_last_load')?.columns?.[0];
  if (column === undefined || trials.specWith(table, base).until === COMMON) return [];
  const change = { kind: 'until_common', column } as const;
  const after = oneSidedKeys(await trials.compareOnly(trials.specWith(table, [...base, change]), result, []));
  const before = oneSidedKeys(facts);
  return after.rows < before.rows ? [{ change, kinds: ['until'], grounds: { kind: 'rows', before, after } }] : [];
}

/** `named` pairs the table with its partner. `known` is a result under the present settings, which spares columns a scan. */
export async function suggestForTable(
  trials: Trials,
  table: string,
  named: readonly SettingChange[],
  known?: TableResult,
): Promise<TableSuggestions> {
  const given = trials.specWith(table, named);
  const stored = await onBoth((side) => trials.columns(side, nameOn(given, side)));
  const byName = pairedByName(given, stored);
  const settled = known?.key?.source === 'guessed' ? [] : (known?.columns ?? []);
  // Where keys differ, the dates must be there to show a late load.
  const spared = known?.key && !keysDiffer(known.key) ? settled.filter(({ verdict }) => agrees(verdict)) : [];

  async function compare(changes: readonly SettingChange[]) {
    const own = trials.specWith(table, changes);
    const spec = {
      ...own,
      ignore: [
        ...(own.ignore ?? []),
        ...spared.map(({ name }) => name).filter((name) => !known?.key?.columns.includes(name)),
      ],
    };
    const trial = await trials.compare(spec);
    // dbt's key may be a surrogate that was rehashed.
    const isUseless = spec.key?.source === 'dbt' && !spec.snapshot && sharesNoKey(trial.result);
    return isUseless ? trials.compare({ ...own, key: undefined }) : trial;
  }

  let first = await compare([...named, ...byName]);
  const byContent = await pairedByContent(trials, trials.specWith(table, [...named, ...byName]), stored, first.result);
  const base = [...named, ...byName, ...byContent];
  if (byContent.length > 0) first = await compare(base);
  const { key } = first.facts;

  const [rules, late] = await Promise.all([
    findRules(trials, table, base, first),
    findLateness(trials, table, base, first),
  ]);

  const renames = [...byName, ...byContent].map((change): Found => {
    const differing = rules.columns.find(({ name }) => sameName(name, change.column))?.differing_rows ?? 0;
    const rows = key?.matched ?? 0;
    return {
      change,
      kinds: ['names'],
      grounds: { kind: 'same_column', byName: byName.includes(change), agreeing: rows - differing, rows },
    };
  });

  const isProven = key?.source === 'guessed' && key.matched > 0 && !pinObstacle(given, first.result);
  const isListed = trials.project.table(table).configured || trials.project.dbt?.nodeFor(given) !== undefined;
  const listing: Found = {
    change: { kind: 'key', columns: isProven ? key.columns : undefined },
    kinds: ['keys'],
    grounds: { kind: isProven ? 'unique_key' : 'on_both_sides' },
  };

  const keys = late[0]?.grounds.kind === 'rows' ? late[0].grounds.after : oneSidedKeys(first.facts);
  const repeats = key?.uneven ? Math.max(1, Math.abs(key.duplicates_new - key.duplicates_old)) : 0;
  const left = rules.columns.flatMap((column): Remainder[] => {
    if (column.differing_rows > 0) return [{ table, column: column.name, rows: countOf(column) }];
    return column.verdict === 'missing' || (column.verdict === 'not_compared' && key?.matched)
      ? [{ table, column: column.name }]
      : [];
  });
  return {
    proposals: [...renames, ...rules.found, ...late, ...(isProven || !isListed ? [listing] : [])].map((each) => ({
      ...each,
      table,
    })),
    columns: [...new Set([...first.facts.columns, ...spared, ...stored.old, ...stored.new].map(({ name }) => name))],
    left: [...(keys.rows + repeats > 0 ? [{ table, rows: { ...keys, rows: keys.rows + repeats } }] : []), ...left],
  };
}
