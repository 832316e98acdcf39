// A side's own macros. Both sides share one DuckDB, so each macro is made under a private name, and calls are renamed.
import { readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import { isProblem } from '../../model/errors.ts';
import { duckdb } from '../../queries/dialects/duckdb/dialect.ts';
import { endOfNode, type Node, SqlFault, statementsIn } from '../../queries/written/structure.ts';
import { endOf, isCode, keyword, nameIn, replaced, tokenize } from '../../queries/written/tokens.ts';
import { badFile, onDisk } from '../local/paths.ts';
import type { Run } from '../local/session.ts';
import { identifier, privateName } from '../local/sql.ts';

type Macro = { readonly name: string; readonly definition: string; readonly line: number };

const HEAD = /^create (or replace )?(temp |temporary )?(macro|function) $/;

function macroOf(nodes: readonly Node[], text: string): Macro {
  const at = nodes.findIndex(({ inner }) => inner);
  const [name, parameters, last] = [nameIn(nodes[at - 1]), nodes[at], nodes.at(-1)];
  const head = nodes.slice(0, at - 1).map((node) => `${keyword(node)} `);
  if (!name || !parameters || !last || !HEAD.test(head.join('')))
    throw new SqlFault('has a statement that is not CREATE MACRO name(…) AS …', nodes[0]);
  return { name, definition: text.slice(parameters.offset, endOfNode(last)), line: parameters.line };
}

function readMacros(path: string): Macro[] {
  const text = onDisk(path, () => readFileSync(path, 'utf8'));
  try {
    return statementsIn(text, duckdb.syntax).map((nodes) => macroOf(nodes, text));
  } catch (error) {
    throw error instanceof SqlFault ? badFile(path, `${error.message}.`) : error;
  }
}

function renameCalls(sql: string, names: ReadonlyMap<string, string>): string {
  const tokens = tokenize(sql, duckdb.syntax).filter(isCode);
  const calls = tokens.flatMap((token, at) => {
    const text = keyword(tokens[at + 1]) === '(' && names.get(nameIn(token) ?? '');
    return text ? { from: token.offset, to: endOf(token), text } : [];
  });
  return replaced(sql, calls);
}

export class Functions {
  /** Private names, by definition. Those of an earlier version of the file may still be in use. */
  readonly #made = new Map<string, string>();
  readonly #turns = pLimit(1);

  /** Gives the way to make SQL call them. A macro may call those above it, and a built-in one whose name it takes. */
  async load(path: string, run: Run): Promise<(sql: string) => string> {
    const names = new Map<string, string>();
    for (const { name, definition, line } of readMacros(path)) {
      const making = this.#turns(() => this.#make(name, renameCalls(definition, names), run));
      const own = await making.catch((error: unknown) => {
        if (!isProblem(error, 'query')) throw error;
        throw badFile(path, `has a macro that DuckDB refuses (its line ${line}): ${error.message}`, error);
      });
      names.set(name, own);
    }
    return (sql) => renameCalls(sql, names);
  }

  get dropSql(): string {
    return [...this.#made.values()].map((name) => `DROP MACRO IF EXISTS ${name};`).join('');
  }

  async #make(name: string, definition: string, run: Run): Promise<string> {
    const known = this.#made.get(name + definition);
    if (known) return known;
    const own = identifier(privateName() + name);
    await run(`CREATE MACRO ${own}${definition}`);
    this.#made.set(name + definition, own);
    return own;
  }
}
