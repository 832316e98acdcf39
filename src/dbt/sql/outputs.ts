// Which columns a SELECT has, and where each comes from.
import type { Expression, Node } from './parser.ts';
import { folded } from './references.ts';
import type { Source } from './sources.ts';

/** An item of the select list. */
export type Output =
  | { readonly name: string; readonly expression: Expression }
  /** The columns of a source under `*`. */
  | { readonly source: Source; readonly except: readonly string[] };

export function outputsOf(select: Node<'select'>, sources: readonly Source[]): Output[] {
  return select.expressions.flatMap((expression, index): Output[] => {
    if ('star' in expression) return underStar(expression.star, sources);
    if ('column' in expression) return [{ name: folded(expression.column.name), expression }];
    if ('dot' in expression) return [{ name: folded(expression.dot.field), expression }];
    if (!('alias' in expression)) return [{ name: `_col${index}`, expression }];
    const { alias, column_aliases } = expression.alias;
    return (column_aliases.length > 0 ? column_aliases : [alias]).map((name) => ({ name: folded(name), expression }));
  });
}

function underStar({ table, except, replace, rename }: Node<'star'>, sources: readonly Source[]): Output[] {
  const computed = [
    ...(replace ?? []).map((alias) => ({ name: folded(alias.alias), expression: { alias } })),
    ...(rename ?? []).map(([from, to]) => ({
      name: folded(to),
      expression: { column: { name: from, table, join_mark: false, trailing_comments: [] } },
    })),
  ];
  const left = [...(except ?? []).map(folded), ...(rename ?? []).map(([from]) => folded(from))];
  const meant = sources.filter(({ alias, join }) =>
    table ? alias === folded(table) : !/Semi|Anti/.test(join?.kind ?? ''),
  );
  return [...computed, ...meant.map((source) => ({ source, except: [...left, ...computed.map(({ name }) => name)] }))];
}

export function gives(output: Output, column: string): boolean | undefined {
  return 'name' in output
    ? output.name === column
    : !output.except.includes(column) && output.source.relation.has(column);
}

/** In order. Unknown under a `*` over a table, or one that moves columns. */
export function namesOf(outputs: readonly Output[]): string[] | undefined {
  const names = outputs.map((output) => {
    if ('name' in output) return [output.name];
    return output.except.length > 0 ? undefined : output.source.relation.columns;
  });
  return names.every((each) => each !== undefined) ? names.flat() : undefined;
}
