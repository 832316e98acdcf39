// Which tables a query names.
import { type Node, splitWith, startsQuery, statementsIn } from './structure.ts';
import { endOf, keyword, nameIn, type Syntax } from './tokens.ts';

export type TableMention = {
  /** Catalog, schema and table, as far as they are written, in lower case. */
  readonly path: readonly string[];
  readonly from: number;
  readonly to: number;
  /** It has no alias and could take one. */
  readonly lacksAlias: boolean;
};

const words = (text: string) => new Set(text.split(' '));
const CALLS_WITH_FROM = words('extract trim substring overlay');
const AFTER_FROM = words('select where group having order limit offset fetch qualify window union intersect except');
const AFTER_TABLE = words(
  'join inner left right full cross natural semi anti asof positional on using tablesample pivot unpivot',
);

/** The dotted name that starts at `at`. */
export function pathAt(nodes: readonly Node[], at: number): string[] {
  const path: string[] = [];
  for (let next = at; next === at || keyword(nodes[next - 1]) === '.'; next += 2) {
    const name = nameIn(nodes[next]);
    if (name === undefined) break;
    path.push(name);
  }
  return path;
}

/** `opener` is the word before the brackets that hold `nodes`, or `join` where they hold a join. */
function* mentions(nodes: readonly Node[], outerCtes: readonly string[], opener = ''): Iterable<TableMention> {
  const { ctes, recursive, rest } = splitWith(nodes);
  const visible = [...outerCtes];
  for (const { name, body } of ctes) {
    yield* mentions(body.inner ?? [], recursive ? [...visible, name] : visible);
    visible.push(name);
  }
  let inFrom = opener === 'join' && !startsQuery(rest[0]?.inner ? [] : rest);
  let expected = inFrom;
  for (const [at, node] of rest.entries()) {
    const wordAt = (step: number) => keyword(rest[at + step]);
    const [before, word] = [wordAt(-1), wordAt(0)];
    if (node.inner) yield* mentions(node.inner, visible, expected ? 'join' : before);
    const path = expected ? pathAt(rest, at) : [];
    const length = 2 * path.length - 1;
    const [last, next] = [rest[at + length - 1], rest[at + length]];
    const isCte = path.length === 1 && visible.includes(path[0] ?? '');
    if (path.length > 0 && last && !isCte && !['(', ':'].includes(keyword(next))) {
      const isAlias = nameIn(next) !== undefined && !AFTER_FROM.has(keyword(next)) && !AFTER_TABLE.has(keyword(next));
      yield { path, from: node.offset, to: endOf(last), lacksAlias: !isAlias && before !== 'table' && before !== ':' };
    }

    expected = inFrom && (word === ',' || (word === ':' && before !== ':' && wordAt(1) !== ':'));
    if (before === '.' || before === 'as') continue;
    const isComparison = before === 'distinct' && ['is', 'not'].includes(wordAt(-2));
    if (word === 'join' || (word === 'from' && !isComparison && !CALLS_WITH_FROM.has(opener))) inFrom = expected = true;
    else if (word === 'table' || (at === 0 && (word === 'pivot' || word === 'unpivot'))) expected = true;
    else if (AFTER_FROM.has(word)) inFrom = false;
  }
}

/** Leaves out a bare name that a CTE has taken. Throws a `SqlFault` where brackets or quotes do not pair up. */
export function tablesRead(sql: string, syntax: Syntax): TableMention[] {
  return statementsIn(sql, syntax).flatMap((nodes) => [...mentions(nodes, [])]);
}
