// Rules for the columns that differ. Each is tried in a comparison before it is proposed.
import { type Candidate, candidatesFor } from '../../engine/suggest/proposals.ts';
import type { ColumnFacts } from '../../model/facts.ts';
import { both, SIDES } from '../../model/sides.ts';
import type { Count } from '../../model/suggestion.ts';
import type { Baseline, Found, Trials } from './trials.ts';

/** A column may need several rules, and each round tries one more. */
const ROUNDS = 4;
/** An estimate may fall this far by chance. */
const CLEARLY_FEWER = 0.7;

export const countOf = ({ differing_rows: rows, estimated }: ColumnFacts): Count => ({ rows, estimated });

/** Tries a change on each column that differs, and goes on from those that leave fewer rows. */
export async function findRules(trials: Trials, { table, changes, facts }: Baseline) {
  const { drivers } = trials.project;
  const columns = new Map(facts.columns.map((column) => [column.name, column]));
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
    const spec = trials.specWith(table, [...changes, ...[...found, ...open].map(({ change }) => change)]);
    const trial = await trials.compareOnly(
      spec,
      facts.key?.columns ?? [],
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
