// Where an expression starts and ends in the text, which the parser does not tell.
import type { Node } from '../../queries/written/structure.ts';
import { endOf, keyword } from '../../queries/written/tokens.ts';
import type { Span } from './references.ts';

/** An item of a list, or one of the conditions that AND joins. `clause` is the keyword that it follows. */
export type Item = Span & { readonly clause: string };

const CONDITIONS = new Set(['on', 'where', 'having', 'qualify']);
const CLAUSES = new Set([...CONDITIONS, 'select', 'from', 'join', 'limit', 'union', 'intersect', 'lateral']);
const BEFORE_JOIN = new Set(['left', 'right', 'full', 'inner', 'outer', 'cross', 'natural', 'semi', 'anti']);

const spanOf = (node: Node): Span => ({ start: node.offset, end: endOf(node.close ?? node) });

function startsClause(nodes: readonly Node[], at: number): boolean {
  const [before, word = '', after = ''] = [-1, 0, 1].map((step) => keyword(nodes[at + step]));
  if (before === '.') return false;
  if (word === 'from' && before === 'distinct') return false;
  if (word === 'distinct') return before === 'select';
  if (word === 'except') return before !== '*';
  if (BEFORE_JOIN.has(word)) return after === 'join' || BEFORE_JOIN.has(after);
  return CLAUSES.has(word) || after === 'by' || word === 'by';
}

function itemsOf(nodes: readonly Node[]): Item[] {
  const items: Item[] = [];
  let clause = '';
  let isOpen = false;
  // What an AND may belong to instead.
  const inside: string[] = [];
  for (const [at, node] of nodes.entries()) {
    const word = keyword(node);
    const separates = word === ',' || (word === 'and' && CONDITIONS.has(clause) && inside.length === 0);
    if (word === 'case' || word === 'between') inside.push(word);
    if (word === 'end' || (word === 'and' && inside.at(-1) === 'between')) inside.pop();
    if (startsClause(nodes, at) || separates) {
      if (!separates && word !== 'by' && word !== 'distinct') clause = word;
      isOpen = false;
      continue;
    }
    const { start, end } = spanOf(node);
    items.push({ clause, start: isOpen ? (items.pop() as Item).start : start, end });
    isOpen = true;
  }
  return items;
}

/** The whole expression that these names are in, in the innermost SELECT that holds them all. */
export function itemAround(nodes: readonly Node[], names: Span): Item | undefined {
  const holder = nodes.find((node) => node.inner && node.offset < names.start && names.end < spanOf(node).end);
  const inner = holder?.inner && itemAround(holder.inner, names);
  if (inner || !nodes.some((node) => keyword(node) === 'select')) return inner;
  const touched = itemsOf(nodes).filter(({ start, end }) => start < names.end && names.start < end);
  const [first, last] = [touched[0], touched.at(-1)];
  return first && last && { ...first, end: last.end };
}
