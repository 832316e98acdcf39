// From the parser's tree of a query to its relation.
import { ANY, UNKNOWN_PATH } from '../../model/sql-graph.ts';
import type { Expression } from './parser.ts';
import { folded } from './references.ts';
import { combined, merged, NO_INPUTS, opaque, type Relation, renamed } from './relation.ts';
import { SelectRelation } from './select.ts';
import type { Scope } from './sources.ts';

/** Finds a table or a CTE by the parts of its name, in lower case. */
export type Tables = (path: readonly string[]) => Relation;

export function withCte(tables: Tables, name: string, relation: Relation): Tables {
  return (path) => (path.length === 1 && path[0] === name ? relation : tables(path));
}

/** Round by round, any column of a recursive CTE can reach any other. */
export const recursing = (own: Relation) => opaque(() => merged([own.flow(ANY)], UNKNOWN_PATH), own.columns);

function clausesOf(query: Expression) {
  if ('select' in query) return query.select;
  if ('union' in query) return query.union;
  if ('intersect' in query) return query.intersect;
  return 'except' in query ? query.except : undefined;
}

export function relationOf(query: Expression, given: Tables, outer?: Scope['outer']): Relation {
  if ('subquery' in query) return relationOf(query.subquery.this, given, outer);
  if ('paren' in query) return relationOf(query.paren.this, given, outer);
  const clauses = clausesOf(query);
  if (!clauses) return NO_INPUTS;
  let tables = given;
  for (const cte of clauses.with?.ctes ?? []) {
    const own = renamed(relationOf(cte.this, tables), cte.columns.map(folded));
    tables = withCte(tables, folded(cte.alias), clauses.with?.recursive ? recursing(own) : own);
  }
  const scope: Scope = {
    table: ({ schema, name }) => tables((schema ? [schema, name] : [name]).map(folded)),
    query: (inner, around) => relationOf(inner, tables, around),
    outer,
  };
  if (!('left' in clauses)) return new SelectRelation(clauses, scope);
  const options = { keepsAll: 'union' in query && clauses.all, byName: clauses.by_name };
  return combined(scope.query(clauses.left, outer), scope.query(clauses.right, outer), options);
}
