// The SQL parser is 23 MB of WebAssembly, so nothing imports this folder until a lineage has to be followed.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { type ast, type Dialect, init, parse } from '@polyglot-sql/sdk/manual';
import { messageOf } from '../../model/errors.ts';

export type Expression = ast.Expression;

/** What the parser keeps under one kind of expression: `Node<'select'>`. */
export type Node<Kind extends string> = Extract<Expression, Record<Kind, unknown>>[Kind];

export async function loadParser(): Promise<void> {
  const bytes = await readFile(createRequire(import.meta.url).resolve('#sql-parser'));
  // It is declared to take a URL, which it would fetch. Its other entry point patches the global `fetch` to that end.
  await init({ wasmUrl: bytes as unknown as URL });
}

/** One query, or why the text is not one. */
export function parseQuery(sql: string, grammar: string): { query: Expression } | { error: string } {
  try {
    // Its offsets count code points, and a string's count halves of them.
    const parsed = parse(sql.replace(/[\ud800-\udfff]/g, '_'), grammar as Dialect);
    if (!parsed.success) return { error: `the SQL parser stops at line ${parsed.errorLine ?? 1} of its compiled SQL` };
    const [query, second] = parsed.ast;
    return query && !second ? { query } : { error: 'its SQL is not one query' };
  } catch (error) {
    return { error: `the SQL parser fails on it (${messageOf(error)})` };
  }
}
