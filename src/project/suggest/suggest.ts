// Suggestions for a project's tables, for `driftscope suggest` and the explorer alike.

import pLimit from 'p-limit';
import { grouped } from '../../engine/suggest/grouping.ts';
import { messageOf } from '../../model/errors.ts';
import type { TableResult } from '../../model/result.ts';
import { both } from '../../model/sides.ts';
import { nameOn } from '../../model/spec.ts';
import type { Proposal, Suggestions } from '../../model/suggestion.ts';
import { allTables } from '../dbt-tables.ts';
import { editOf } from '../edits.ts';
import { listTables } from '../list-tables.ts';
import type { Project } from '../project.ts';
import { suggestForTable, type TableSuggestions } from './one-table.ts';
import { pairTables } from './table-names.ts';
import { type TrialEvent, Trials } from './trials.ts';

export type SuggestEvent =
  | TrialEvent
  | { readonly type: 'queued'; readonly tables: number }
  | { readonly type: 'suggested'; readonly table: string };

export type SuggestOptions = {
  /** By default, those of `run` and the renamed tables. A config with no tables takes all that both sides have. */
  readonly tables?: readonly string[];
  /** Also the renamed tables that `tables` lacks. */
  readonly alsoRenamed?: boolean;
  /** A table's result under the present settings, if it has just been compared. */
  readonly known?: (table: string) => TableResult | undefined;
  readonly signal: AbortSignal;
  readonly onEvent: (event: SuggestEvent) => void;
};

function among(names: readonly string[]): (name: string) => boolean {
  const known = new Set(names.map((name) => name.toLowerCase()));
  return (name) => known.has(name.toLowerCase());
}

export async function suggest(project: Project, options: SuggestOptions): Promise<Suggestions> {
  const { signal, onEvent, known } = options;
  const trials = new Trials(project, signal, onEvent);
  const { listed, unpaired } = await listTables(project, signal);
  const nightly = allTables(project);
  const chosen =
    options.tables ?? (nightly.length > 0 ? nightly.map(({ spec }) => spec.name) : listed.map(({ name }) => name));
  const isChosen = among(chosen);
  const isStranded = among(listed.flatMap(({ name, present }) => (present.old && present.new ? [] : name)));

  // Tiers and dbt say which tables matter. Without them, as after `init`, a renamed table is wanted though nothing lists it.
  const isWhole = !options.tables || options.alsoRenamed === true;
  const takesAny = isWhole && !project.dbt && nightly.every(({ tier = 1 }) => tier === 1);
  const isWanted = (table: string, partner: string) => takesAny || isChosen(table) || isChosen(partner);
  const renamed = takesAny || chosen.some(isStranded) ? await pairTables(trials, unpaired, isWanted) : [];
  const tables = [...renamed.map(({ table }) => table), ...chosen.filter((name) => !isStranded(name))].sort();

  onEvent({ type: 'queued', tables: tables.length });
  const found = new Map<string, TableSuggestions>();
  const failures: Suggestions['failures'][number][] = [];
  await pLimit(project.concurrency).map(tables, async (table) => {
    const named = renamed.flatMap((each) => (each.table === table ? each.change : []));
    try {
      if (!signal.aborted) found.set(table, await suggestForTable(trials, table, named, known?.(table)));
    } catch (error) {
      failures.push({ table, error: messageOf(error) });
    }
    onEvent({ type: 'suggested', table });
  });
  signal.throwIfAborted();

  const inOrder = tables.flatMap((table) => found.get(table) ?? []);
  const paired = [...nightly.map(({ spec }) => spec.name), ...listed.map(({ name }) => name)].filter(
    (name) => !isStranded(name),
  );
  const sawAll = failures.length === 0 && paired.every(among(tables));
  const columns = new Map([...found].map(([table, own]) => [table, own.columns]));
  // What is found under a doubtful pairing is saved only with it.
  const isDoubtful = among(renamed.flatMap(({ table, kinds }) => (kinds.includes('table_copy') ? table : [])));
  const withItsTable = (each: Proposal): Proposal =>
    isDoubtful(each.table) ? { ...each, kinds: [...each.kinds, 'table_copy'] } : each;
  const afterwards = project.withEdits(renamed.map(editOf));
  const specs = renamed.map(({ table }) => afterwards.table(table).spec);
  return {
    suggestions: grouped(
      [...renamed, ...inOrder.flatMap(({ proposals }) => proposals).map(withItsTable)],
      sawAll ? columns : undefined,
    ),
    tables: tables.length,
    left: inOrder.flatMap(({ left }) => left),
    unpaired: both((side) => {
      const isPaired = among(specs.map((spec) => nameOn(spec, side)));
      return unpaired[side].filter((name) => (isWhole || isChosen(name)) && !isPaired(name));
    }),
    failures: failures.sort((a, b) => tables.indexOf(a.table) - tables.indexOf(b.table)),
  };
}
