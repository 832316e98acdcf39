// Where an expression starts and ends in the text, which the parser does not tell.
import { endOfNode, type Node } from '../../queries/written/structure.ts';
import { keyword } from '../../queries/written/tokens.ts';
import type { Span } from './references.ts';

/** An item of a list, or one of the conditions that AND joins. `clause` is the keyword that it belongs to. */
export type Item = Span & { readonly clause: string };

const CONDITIONS = new Set(['on', 'where', 'having', 'qualify']);
/** These say something in themselves, so they are part of their item. */
const SHAPES = new Set(['join', 'distinct', 'union', 'intersect', 'except', 'limit', 'lateral']);
const CLAUSES = new Set([...CONDITIONS, ...SHAPES, 'select', 'from']);
const BEFORE_JOIN = new Set(['left', 'right', 'full', 'inner', 'outer', 'cross', 'natural', 'semi', 'anti']);

const spanOf = (node: Node): Span => ({ start: node.offset, end: endOfNode(node) });

function clauseStartedAt(nodes: readonly Node[], at: number): string | undefined {
  const [before = '', word = '', after = ''] = [-1, 0, 1].map((step) => keyword(nodes[at + step]));
  if (before === '.') return undefined;
  if (word === 'by') return before;
  if (word === 'join' || BEFORE_JOIN.has(word))
    return !BEFORE_JOIN.has(before) && (word === 'join' || after === 'join' || BEFORE_JOIN.has(after))
      ? 'join'
      : undefined;
  const isComparison = word === 'from' && before === 'distinct';
  if (isComparison || (word === 'distinct' && before !== 'select') || (word === 'except' && before === '*'))
    return undefined;
  return CLAUSES.has(word) || after === 'by' ? word : undefined;
}

function itemsOf(nodes: readonly Node[]): Item[] {
  const items: Item[] = [];
  let clause = '';
  let isOpen = false;
  // What an AND may belong to instead.
  const inside: string[] = [];
  for (const [at, node] of nodes.entries()) {
    const word = keyword(node);
    const started = clauseStartedAt(nodes, at);
    const separates = word === ',' || (word === 'and' && CONDITIONS.has(clause) && inside.length === 0);
    if (word === 'case' || word === 'between') inside.push(word);
    if (word === 'end' || (word === 'and' && inside.at(-1) === 'between')) inside.pop();
    if (started || separates) isOpen = false;
    clause = started ?? clause;
    if (separates || (started && !SHAPES.has(started))) continue;
    const { start, end } = spanOf(node);
    items.push({ clause, start: isOpen ? (items.pop() as Item).start : start, end });
    isOpen = clause !== 'distinct';
    if (!isOpen) clause = 'select';
  }
  return items;
}

const isQuery = (nodes: readonly Node[]) => nodes.some((node) => keyword(node) === 'select');

/** What decides a query's rows and is no expression: its tables, its kinds of join, DISTINCT, UNION and LIMIT. */
export function shapeOf(nodes: readonly Node[]): Item[] {
  const own = isQuery(nodes) ? itemsOf(nodes).filter(({ clause }) => clause === 'from' || SHAPES.has(clause)) : [];
  const subqueries = nodes.filter(({ inner }) => inner && isQuery(inner));
  // One that holds a subquery would differ whenever anything in that does.
  const plain = own.filter(({ start, end }) => !subqueries.some(({ offset }) => start <= offset && offset < end));
  return [...plain, ...nodes.flatMap(({ inner = [] }) => shapeOf(inner))];
}

/** The whole expression that these names are in, in the innermost SELECT that holds them all. */
export function itemAround(nodes: readonly Node[], names: Span): Item | undefined {
  const holder = nodes.find((node) => node.inner && node.offset < names.start && names.end < spanOf(node).end);
  const inner = holder?.inner && itemAround(holder.inner, names);
  if (inner || !isQuery(nodes)) return inner;
  const touched = itemsOf(nodes).filter(({ start, end }) => start < names.end && names.start < end);
  const [first, last] = [touched[0], touched.at(-1)];
  return first && last && { ...first, end: last.end };
}
