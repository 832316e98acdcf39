// What one expression reads.
import { along, DIRECT, Extent, type Path } from '../../model/sql-graph.ts';
import type { Expression, Node } from './parser.ts';

/** Offsets in the SQL. */
export type Span = { readonly start: number; readonly end: number };

export type Reference = { readonly path: Path } & (
  | { readonly kind: 'column'; readonly table?: string; readonly name: string }
  | { readonly kind: 'star'; readonly table?: string }
  | { readonly kind: 'query'; readonly query: Expression }
);

export type References = {
  readonly list: readonly Reference[];
  /** From its first name to its last, those in subqueries aside. The parser gives no place for anything else. */
  readonly names?: Span;
  /** The `Extent` of its widest window. */
  readonly window: number;
  readonly aggregates: boolean;
  /** It calls a function that the parser does not know, which may be an aggregate. */
  readonly callsUnknown: boolean;
};

const QUERIES = new Set(['select', 'union', 'intersect', 'except']);
const MATCHING = new Set(['eq', 'neq', 'null_safe_eq', 'null_safe_neq', 'in', 'mod', 'over']);
const ORDERING = new Set(['lt', 'lte', 'gt', 'gte', 'between']);
const HASHING = /hash|md5|sha\d|crc/i;

export const folded = ({ name }: { readonly name: string }) => name.toLowerCase();

/** What a node does to the values under it. */
function effectOf(kind: string, node: object): Partial<Path> {
  if (kind === 'function') return { exact: HASHING.test((node as Node<'function'>).name) };
  if (!ORDERING.has(kind)) return { exact: MATCHING.has(kind) || HASHING.test(kind) };
  // Two columns are often equal, and then the least change decides. Few values lie that near a constant.
  const operands = Object.values(node).filter((operand) => operand instanceof Object && !Array.isArray(operand));
  const threshold = operands.filter((operand) => !('literal' in operand)).length <= 1;
  return { threshold, exact: !threshold };
}

/** A named window is taken to have partitions. */
function extentOf({ over }: Node<'window_function'>): number {
  return over.partition_by.length > 0 || over.window_name ? Extent.group : Extent.all;
}

/** `tree` is an expression, or any other piece of the parser's tree. */
export function referencesIn(tree: object): References {
  const list: Reference[] = [];
  const spans: Span[] = [];
  let window: number = Extent.row;
  let [aggregates, callsUnknown] = [false, false];

  function visit(parent: object, path: Path): void {
    for (const [kind, node] of Object.entries(parent) as [string, unknown][]) {
      if (typeof node !== 'object' || node === null) continue;
      if (QUERIES.has(kind) && !Array.isArray(node)) {
        list.push({ kind: 'query', query: parent as Expression, path });
        continue;
      }
      if (kind === 'window_function') window = Math.max(window, extentOf(node as Node<'window_function'>));
      // Only an aggregate takes a FILTER. The parser's own test sends the tree back through WebAssembly, which is slow.
      aggregates ||= Object.hasOwn(node, 'filter') || kind === 'within_group';
      callsUnknown ||= kind === 'function';
      if (kind === 'span') spans.push(node as Span);
      if (kind === 'column' || kind === 'star') {
        const { table, name } = node as Node<'column'>;
        const of = { table: table ? folded(table) : undefined, path };
        list.push(kind === 'star' ? { kind, ...of } : { kind, name: folded(name), ...of });
      }
      visit(node, along(path, effectOf(kind, node)));
    }
  }

  visit(tree, DIRECT);
  const sorted = spans.sort((a, b) => a.start - b.start);
  const [first, last] = [sorted[0], sorted.at(-1)];
  return {
    list,
    names: first && last && { start: first.start, end: last.end },
    window,
    aggregates,
    callsUnknown,
  };
}
