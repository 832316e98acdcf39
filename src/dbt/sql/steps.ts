// A model's query as steps: its CTEs, and its last SELECT.
import { ANY, UNKNOWN_PATH } from '../../model/sql-graph.ts';
import type { Expression, Node } from './parser.ts';
import { folded, type Span } from './references.ts';
import { combined, merged, opaque, type Relation, renamed, stageRelation } from './relation.ts';
import { SelectRelation } from './select.ts';
import type { Scope } from './sources.ts';

export type Step = {
  readonly stage: string;
  /** The names of the CTEs that it is nested in, outermost first, then its own. None for the last SELECT. */
  readonly names: readonly (Span & { readonly name: string })[];
  readonly relation: Relation;
};

type Ctes = ReadonlyMap<string, Relation>;

function clausesOf(query: Expression) {
  if ('select' in query) return query.select;
  if ('union' in query) return query.union;
  if ('intersect' in query) return query.intersect;
  return 'except' in query ? query.except : undefined;
}

/**
 * In the order of the SQL, so each comes after those that it reads. `tableOf` gives the stage of a table, if it is one
 * of the project's.
 */
export function stepsOf(
  model: string,
  query: Expression,
  tableOf: (table: Node<'table'>) => string | undefined,
): Step[] {
  const steps: Step[] = [];

  function addStep(names: Step['names'], relation: Relation): Relation {
    const stage = `${model}#${steps.length}`;
    steps.push({ stage, names, relation });
    return stageRelation(stage, relation);
  }

  function tableRelation(table: Node<'table'>, ctes: Ctes): Relation {
    const cte = table.schema ? undefined : ctes.get(folded(table.name));
    const stage = cte ? undefined : tableOf(table);
    return cte ?? (stage ? stageRelation(stage) : opaque(() => merged([])));
  }

  /** `within` is absent inside a subquery, where the SQL cannot be cut and a CTE is therefore no step. */
  function relationOf(query: Expression, given: Ctes, within?: Step['names'], outer?: Scope['outer']): Relation {
    if ('subquery' in query) return relationOf(query.subquery.this, given, undefined, outer);
    if ('paren' in query) return relationOf(query.paren.this, given, undefined, outer);
    const clauses = clausesOf(query);
    if (!clauses) return opaque(() => merged([]));
    let ctes = given;
    for (const cte of clauses.with?.ctes ?? []) {
      const { name, span } = cte.alias;
      const names = within && span ? [...within, { name, start: span.start, end: span.end }] : undefined;
      const own = renamed(
        relationOf(cte.this, ctes, clauses.with?.recursive ? undefined : names),
        cte.columns.map(folded),
      );
      // Round by round, any column of a recursive CTE can reach any other.
      const relation = clauses.with?.recursive ? opaque(() => merged([own.flow(ANY)], UNKNOWN_PATH), own.columns) : own;
      ctes = new Map(ctes).set(name.toLowerCase(), names ? addStep(names, relation) : relation);
    }
    const scope: Scope = {
      table: (table) => tableRelation(table, ctes),
      query: (inner, around) => relationOf(inner, ctes, undefined, around),
      outer,
    };
    if (!('left' in clauses)) return new SelectRelation(clauses, scope);
    const options = { keepsAll: 'union' in query && clauses.all, byName: clauses.by_name };
    return combined(scope.query(clauses.left, outer), scope.query(clauses.right, outer), options);
  }

  addStep([], relationOf(query, new Map(), []));
  return steps;
}
