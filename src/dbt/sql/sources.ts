// What a SELECT reads: its FROM, joins and lateral views.
import { ANY, UNKNOWN_PATH } from '../../model/sql-graph.ts';
import type { Expression, Node } from './parser.ts';
import { folded } from './references.ts';
import { type Flow, merged, opaque, type Relation, renamed } from './relation.ts';

export type Source = {
  readonly alias?: string;
  readonly relation: Relation;
  /** How it is joined to those before it. */
  readonly join?: Node<'join'>;
};

/** What the names in a query stand for. */
export interface Scope {
  table(reference: Node<'table'>): Relation;
  /** `outer` finds the columns of the query around it. */
  query(query: Expression, outer?: Scope['outer']): Relation;
  outer?(table: string | undefined, name: string): Flow;
}

/** Reads the arguments of a table function, which may be columns of the other sources. */
type ReadArguments = (tree: object) => Flow;

export function sourcesOf(select: Node<'select'>, scope: Scope, read: ReadArguments): Source[] {
  const fromFunction = (tree: object, columns: readonly string[] = []) => opaque(() => read(tree), columns);

  function ofTables(first: readonly Expression[], rest: Pick<Node<'select'>, 'joins' | 'lateral_views'>): Source[] {
    return [
      ...first.flatMap(ofItem),
      ...rest.joins.flatMap((join) => ofItem(join.this).map((source) => ({ join, ...source }))),
      ...rest.lateral_views.map((view) => ({
        alias: view.table_alias ? folded(view.table_alias) : undefined,
        relation: fromFunction(view.this, view.column_aliases.map(folded)),
      })),
    ];
  }

  function ofItem(item: Expression): Source[] {
    if ('joined_table' in item) return ofTables([item.joined_table.left], item.joined_table);
    if ('paren' in item) return ofItem(item.paren.this);
    if ('table' in item) {
      const { alias, name, column_aliases } = item.table;
      return [{ alias: folded(alias ?? name), relation: renamed(scope.table(item.table), column_aliases.map(folded)) }];
    }
    const { alias, column_aliases, this: inner } = Object.values(item)[0] as Partial<Node<'subquery'>>;
    const columns = column_aliases?.map(folded) ?? [];
    const name = typeof alias?.name === 'string' ? folded(alias) : undefined;
    if ('subquery' in item) {
      const outer = item.subquery.lateral ? lateral : scope.outer;
      return [{ alias: name, relation: renamed(scope.query(item.subquery.this, outer), columns) }];
    }
    if (inner && ('pivot' in item || 'unpivot' in item || 'pivot_alias' in item)) {
      const turned = ofItem(inner);
      const whole = () => turned.map(({ relation }) => relation.flow(ANY));
      return [{ alias: name, relation: opaque(() => merged(whole(), UNKNOWN_PATH)) }];
    }
    return [{ alias: name, relation: fromFunction('alias' in item ? item.alias.this : item, columns) }];
  }

  const lateral: Scope['outer'] = (table, name) =>
    read({ column: { table: table && { name: table }, name: { name } } });
  return ofTables(select.from?.expressions ?? [], select);
}
