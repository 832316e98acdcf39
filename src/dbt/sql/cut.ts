import { type Node, splitWith, statementsIn } from '../../queries/written/structure.ts';
import { endOf, type Syntax } from '../../queries/written/tokens.ts';
import type { ModelStep } from './project-sql.ts';

/** The model's text as written up to the end of a step, as a query for that step's rows. */
export function cutAfter({ sql, names }: ModelStep, syntax: Syntax): string {
  let nodes: readonly Node[] = statementsIn(sql, syntax)[0] ?? [];
  let end = sql.length;
  const selects: string[] = [];
  for (const { name, start, end: nameEnd } of names) {
    const body = splitWith(nodes).ctes.find((cte) => cte.name === name.toLowerCase())?.body;
    nodes = body?.inner ?? [];
    if (body?.close) end = endOf(body.close);
    selects.unshift(`\nSELECT * FROM ${sql.slice(start, nameEnd)}`);
  }
  return sql.slice(0, end) + selects.join('\n)');
}
