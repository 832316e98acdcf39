// What one expression reads.
import type { Expression, Node } from './parser.ts';

/** Offsets in the SQL. */
export type Span = { readonly start: number; readonly end: number };

export type Reference = { readonly exact: boolean } & (
  | { readonly kind: 'column'; readonly table?: string; readonly name: string }
  | { readonly kind: 'star'; readonly table?: string }
  | { readonly kind: 'query'; readonly query: Expression }
);

export type References = {
  readonly list: readonly Reference[];
  /** From its first name to its last, those in subqueries aside. The parser gives no place for anything else. */
  readonly names?: Span;
  readonly windowed: boolean;
  /** It calls a function that the parser does not know, which may be an aggregate. */
  readonly callsUnknown: boolean;
};

const QUERIES = new Set(['select', 'union', 'intersect', 'except']);
const MATCHING = new Set(['eq', 'neq', 'null_safe_eq', 'null_safe_neq', 'in', 'mod', 'over']);
const ORDERING = new Set(['lt', 'lte', 'gt', 'gte']);
const HASHING = /hash|md5|sha\d|crc/i;

export const folded = ({ name }: { readonly name: string }) => name.toLowerCase();

function isExact(kind: string, node: object): boolean {
  if (kind === 'function') return HASHING.test((node as Node<'function'>).name);
  if (!ORDERING.has(kind)) return MATCHING.has(kind) || HASHING.test(kind);
  // Two columns are often equal, and then the least change decides. Few values lie that near a constant.
  const { left, right } = node as Node<'lt'>;
  return !('literal' in left || 'literal' in right);
}

/** `tree` is an expression, or any other piece of the parser's tree. */
export function referencesIn(tree: object): References {
  const list: Reference[] = [];
  const spans: Span[] = [];
  const kinds = new Set<string>();

  function visit(parent: object, exact: boolean): void {
    for (const [kind, node] of Object.entries(parent) as [string, unknown][]) {
      if (typeof node !== 'object' || node === null) continue;
      if (QUERIES.has(kind) && !Array.isArray(node)) {
        list.push({ kind: 'query', query: parent as Expression, exact });
        continue;
      }
      kinds.add(kind);
      if (kind === 'span') spans.push(node as Span);
      if (kind === 'column' || kind === 'star') {
        const { table, name } = node as Node<'column'>;
        const of = { table: table ? folded(table) : undefined, exact };
        list.push(kind === 'star' ? { kind, ...of } : { kind, name: folded(name), ...of });
      }
      visit(node, exact || isExact(kind, node));
    }
  }

  visit(tree, false);
  const sorted = spans.sort((a, b) => a.start - b.start);
  const [first, last] = [sorted[0], sorted.at(-1)];
  return {
    list,
    names: first && last && { start: first.start, end: last.end },
    windowed: kinds.has('window_function'),
    callsUnknown: kinds.has('function'),
  };
}
