// The SQL parser is 23 MB of WebAssembly, so nothing imports this folder until a lineage has to be followed.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { type ast, type Dialect, getDialects, init, isInitialized, parse } from '@polyglot-sql/sdk/manual';

export type Expression = ast.Expression;

/** What the parser keeps under one kind of expression: `Node<'select'>`. */
export type Node<Kind extends string> = Extract<Expression, Record<Kind, unknown>>[Kind];

export async function loadParser(): Promise<void> {
  if (isInitialized()) return;
  const bytes = await readFile(createRequire(import.meta.url).resolve('#sql-parser'));
  // It is declared to take a URL, which it would fetch. Its other entry point patches the global `fetch` to that end.
  await init({ wasmUrl: bytes as unknown as URL });
}

/** One query, or the line at which the parser gives up. */
export function parseQuery(sql: string, grammar: string): { query: Expression } | { query?: undefined; line: number } {
  // Its offsets count code points, and a string's count halves of them. It does not know the `//` of whole division.
  const readable = sql.replace(/[\ud800-\udfff]/g, '_').replaceAll(/\/\/(?!\*)/g, '/ ');
  const parsed = parse(readable, (getDialects().includes(grammar) ? grammar : 'generic') as Dialect);
  return parsed.success && parsed.ast[0] ? { query: parsed.ast[0] } : { line: parsed.errorLine ?? 1 };
}
