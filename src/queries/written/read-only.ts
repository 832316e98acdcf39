// Lets through one statement that only reads, in a form that cannot break out of the brackets put round it.
import { endOfNode, type Node, SqlFault, splitWith, startsQuery, statementsIn } from './structure.ts';
import { keyword, type Syntax } from './tokens.ts';

/** Only for the message. What is let through is decided by how a query starts. */
const STATEMENT_WORDS = new Set(
  `alter analyze attach begin cache call checkpoint comment commit copy create deallocate declare delete desc describe
  detach drop execute explain export grant import insert install load merge msck optimize pragma prepare refresh replace
  reset restore revoke rollback set show start summarize truncate unload update use vacuum`.split(/\s+/),
);

function requireQuery(nodes: readonly Node[], outer: Node | undefined): void {
  if (startsQuery(nodes)) return;
  const [first] = nodes;
  if (first?.inner) requireQuery(first.inner, first);
  const word = keyword(first);
  if (STATEMENT_WORDS.has(word)) throw new SqlFault(`has ${word.toUpperCase()} where a SELECT should start`, first);
  throw new SqlFault('has no SELECT, WITH, VALUES, TABLE or FROM where one should start', first ?? outer);
}

/** Most verbs that write are good names for a column, so they count only by their place. */
function refuseWrites(nodes: readonly Node[]): void {
  const { ctes, rest } = splitWith(nodes);
  for (const { body } of ctes) requireQuery(body.inner ?? [], body);
  if (ctes.length > 0) requireQuery(rest, nodes.at(-1));
  for (const [at, node] of nodes.entries()) {
    if (node.inner) refuseWrites(node.inner);
    const [before, word, next] = [keyword(nodes[at - 1]), keyword(node), keyword(nodes[at + 1])];
    if (word === 'insert' && (next === 'into' || next === 'overwrite'))
      throw new SqlFault(`has INSERT ${next.toUpperCase()}, which writes`, node);
    const isName = before === 'as' || (before === '.' && !/^\d+$/.test(keyword(nodes[at - 2])));
    if (word === 'into' && !isName && keyword(rest[0]) !== 'unpivot')
      throw new SqlFault('has INTO, which writes', node);
    if (word === 'using' && nodes[at + 1]?.type === 'string')
      throw new SqlFault('has TRANSFORM … USING, which runs a program', node);
  }
}

/** The statement without the comments and semicolons around it. Throws a `SqlFault` for anything else. */
export function readOnlyQuery(sql: string, syntax: Syntax): string {
  const [nodes = [], second] = statementsIn(sql, syntax);
  const [first, last] = [nodes[0], nodes.at(-1)];
  if (!first || !last) throw new SqlFault('is empty');
  requireQuery(nodes, undefined);
  if (second) throw new SqlFault('has a second statement', second[0]);
  refuseWrites(nodes);
  return sql.slice(first.offset, endOfNode(last));
}
