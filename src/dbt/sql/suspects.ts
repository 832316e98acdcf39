// The pieces of SQL that a diverging step's column passes through.
import { type Part, ROWS, type Use, upstreamOf } from '../../model/sql-graph.ts';
import { isCode, keyword, nameIn, type Token, tokenize } from '../../queries/written/tokens.ts';
import { cornersShownBy } from '../hazards/find.ts';
import { type Item, itemAround, shapeOf } from './clauses.ts';
import type { ModelStep, ProjectSql } from './project-sql.ts';

export type Suspect = {
  readonly step: ModelStep;
  readonly item: Item;
  /** It only names a column or a table. */
  readonly copy: boolean;
  /** What differs is made from it, as opposed to the key or the rows of a step whose column differs. */
  readonly direct: boolean;
  /** Without case, spacing, quotes and words that may be left out. */
  readonly text: string;
  /** That, without the tables before its columns, which a port often renames. */
  readonly meaning: string;
  /** The tokens of `meaning`. Their lines, and those of the corners, count from the item's first. */
  readonly tokens: readonly Token[];
  readonly corners: ReturnType<typeof cornersShownBy>;
};

const OPTIONAL = ['as', 'inner', 'outer', 'asc'];

export const spelled = (tokens: readonly Token[]) => tokens.map((token) => nameIn(token) ?? token.text).join(' ');

function suspectOf(sql: ProjectSql, found: Pick<Suspect, 'step' | 'item' | 'copy' | 'direct'>): Suspect {
  const code = found.step.sql.slice(found.item.start, found.item.end);
  const tokens = tokenize(code, sql.language.syntax).filter(
    (token) => isCode(token) && !OPTIONAL.includes(keyword(token)),
  );
  const qualifies = (at: number) => keyword(tokens[at + 1]) === '.' && !/^\d/.test(tokens[at]?.text ?? '');
  const bare = tokens.filter((_, at) => !qualifies(at) && !qualifies(at - 1));
  const meaning = spelled(bare);
  const namesTable = found.item.clause === 'from' || found.item.clause === 'join';
  const corners = found.copy ? [] : cornersShownBy(code, sql.manifest);
  return { ...found, meaning, text: namesTable ? meaning : spelled(tokens), tokens: bare, corners };
}

function itemsOn(sql: ProjectSql, step: ModelStep, part: Part): Pick<Suspect, 'item' | 'copy'>[] {
  const base = step.nodes[0]?.offset ?? 0;
  const expressions = sql.flowOf(step, part).passages.flatMap(({ names, copy }) => {
    const item = itemAround(step.nodes, { start: base + names.start, end: base + names.end });
    return item ? { item, copy } : [];
  });
  const shape = part === ROWS ? shapeOf(step.nodes).map((item) => ({ item, copy: item.clause === 'from' })) : [];
  return [...expressions, ...shape];
}

type Start = {
  readonly stage: string;
  /** What differs, then any parts that only bear on that. */
  readonly parts: readonly (readonly Part[])[];
  passes(use: Use): boolean;
};

/** From the stage back through those that `passes`, nearest first. */
export function suspectsIn(sql: ProjectSql, { stage, parts, passes }: Start): Suspect[] {
  const found = new Map<string, Suspect>();
  for (const [index, some] of parts.entries()) {
    const own = some.map((part) => ({ stage, part }));
    for (const use of [...own, ...upstreamOf(sql, stage, some, passes).filter(passes)]) {
      const step = sql.step(use.stage);
      if (!step) continue;
      for (const each of itemsOn(sql, step, use.part)) {
        const id = `${step.stage} ${each.item.start}`;
        if (!found.has(id)) found.set(id, suspectOf(sql, { ...each, step, direct: index === 0 }));
      }
    }
  }
  return [...found.values()];
}
