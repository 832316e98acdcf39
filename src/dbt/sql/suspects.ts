// Of the expressions that a diverging step's column passes through, the one that is most likely at fault.
import { distance } from 'fastest-levenshtein';
import type { Cause } from '../../model/result.ts';
import type { Both } from '../../model/sides.ts';
import { DIRECT, type Part, type Use, upstreamOf } from '../../model/sql-graph.ts';
import type { Corner } from '../../queries/corners/corner.ts';
import { isCode, keyword, nameIn, type Syntax, tokenize } from '../../queries/written/tokens.ts';
import { cornersShownBy } from '../hazards/find.ts';
import { type Item, itemAround } from './clauses.ts';
import type { ModelStep, ProjectSql } from './project-sql.ts';

export type Suspect = {
  readonly step: ModelStep;
  readonly item: Item;
  readonly copy: boolean;
  /** Without case, spacing, quotes and table aliases, none of which change an answer. */
  readonly meaning: string;
  readonly corners: readonly Corner[];
};

function meaningOf(code: string, syntax: Syntax): string {
  const tokens = tokenize(code, syntax).filter(isCode);
  const qualifies = (at: number) => keyword(tokens[at + 1]) === '.' && !/^\d/.test(tokens[at]?.text ?? '');
  return tokens
    .filter((token, at) => keyword(token) !== 'as' && !qualifies(at) && !qualifies(at - 1))
    .map((token) => nameIn(token) ?? token.text)
    .join(' ');
}

/** For each of `parts` in turn, from the stage back through those that `passes`, nearest first. */
export function suspectsIn(
  sql: ProjectSql,
  from: { readonly stage: string; readonly parts: readonly Part[]; passes(use: Use): boolean },
): Suspect[] {
  const { stage, parts, passes } = from;
  const uses = parts.flatMap((part) => [
    { stage, part, path: DIRECT },
    ...upstreamOf(sql, stage, [part], passes).filter(passes),
  ]);
  const found = new Map<string, Suspect>();
  for (const use of uses) {
    const step = sql.step(use.stage);
    if (!step) continue;
    const base = step.nodes[0]?.offset ?? 0;
    for (const { names, copy } of sql.flowOf(step, use.part).passages) {
      const item = itemAround(step.nodes, { start: base + names.start, end: base + names.end });
      if (!item || found.has(`${step.stage} ${item.start}`)) continue;
      const code = step.sql.slice(item.start, item.end);
      const corners = copy ? [] : cornersShownBy(code, sql.manifest);
      found.set(`${step.stage} ${item.start}`, {
        step,
        item,
        copy,
        meaning: meaningOf(code, sql.language.syntax),
        corners,
      });
    }
  }
  return [...found.values()];
}

export type Verdict = Partial<Both<Suspect>> & { readonly corner?: Corner };

const lastWord = ({ meaning }: Suspect) => meaning.split(' ').at(-1);

/** What the old SQL has in the same role: the same text, else a column of the same name, else the likest in that clause. */
function oldVersionOf(suspect: Suspect, { old, new: next }: Both<readonly Suspect[]>): Suspect | undefined {
  const changed = old.filter((each) => !next.some(({ meaning }) => meaning === each.meaning));
  const alike = changed
    .filter(({ item }) => (item.clause === 'select') === (suspect.item.clause === 'select'))
    .sort(
      (a, b) =>
        Number(a.copy) - Number(b.copy) || distance(a.meaning, suspect.meaning) - distance(b.meaning, suspect.meaning),
    );
  const namesake =
    suspect.item.clause === 'select' ? alike.find((each) => lastWord(each) === lastWord(suspect)) : undefined;
  return old.find(({ meaning }) => meaning === suspect.meaning) ?? namesake ?? alike[0];
}

/**
 * A port changes many expressions and few of them wrongly. So a corner that fits the differences counts most, then a
 * changed text, then being the column's own expression, then any corner.
 */
export function likeliest(suspects: Both<readonly Suspect[]>, causes: readonly Cause[]): Verdict {
  const computing = suspects.new.filter(({ copy }) => !copy);
  const scored = computing.map((suspect, index) => {
    const old = oldVersionOf(suspect, suspects);
    const isChanged = old?.meaning !== suspect.meaning;
    const corners = [...suspect.corners, ...(old?.corners ?? [])];
    const fitting =
      corners.find(({ id }) => causes.some(({ corner }) => corner === id)) ??
      corners.find((corner) => causes.some(({ kind }) => corner.causes.includes(kind)));
    // The same text with another answer can only be a corner. In a changed one, an operator proves too little.
    const possible = corners.find(
      ({ spots }) => !isChanged || (causes.length === 0 && spots.some((spot) => 'calls' in spot)),
    );
    const signs = (fitting ? 8 : 0) + (isChanged ? 4 : 0) + (possible ? 2 : 0);
    return { old, new: suspect, corner: fitting ?? possible, signs, score: signs + (index === 0 ? 3 : 0) };
  });
  const [best] = scored.filter(({ signs }) => signs > 0).sort((a, b) => b.score - a.score);
  if (best) return best;
  // Nothing stands out in the new SQL, so it may lack something.
  const dropped = suspects.old.find(
    (each) => !each.copy && !suspects.new.some(({ meaning }) => meaning === each.meaning),
  );
  const own = computing[0] ?? suspects.new[0];
  if (dropped) return { old: dropped, new: dropped.item.clause === 'select' ? own : undefined };
  return { old: own && oldVersionOf(own, suspects), new: own };
}
