// Pieces of YAML text: new ones written, and the edges of existing ones found.
import { Document, isCollection, isMap, isPair, isScalar, Lexer, type Pair, type ParsedNode, visit } from 'yaml';

const STYLE = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, flowCollectionPadding: false } as const;

function documentOf(value: unknown): Document {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      // Any other style would spread over lines, whose indentation depends on where they are put.
      if (String(node.value).includes('\n')) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document;
}

/** Lines without their ends. Lists of names stay on one line, as do the entries at `flowDepth`. */
export function blockLines(value: unknown, indent: number, flowDepth = Number.POSITIVE_INFINITY): string[] {
  const document = documentOf(value);
  visit(document, {
    Collection(_, node, ancestors) {
      const isNameList = node.items.every((item) => isScalar(item));
      node.flow = isNameList || ancestors.filter((each) => isCollection(each)).length >= flowDepth;
    },
  });
  return document
    .toString({ ...STYLE, indent })
    .trimEnd()
    .split('\n');
}

/** What would stand between the brackets if this map or list were written on one line. */
export function flowItems(collection: unknown): string {
  return documentOf(collection)
    .toString({ ...STYLE, collectionStyle: 'flow' })
    .trimEnd()
    .slice(1, -1);
}

export const flowText = (value: unknown) => flowItems([value]);

export function commentsIn(text: string): string[] {
  return [...new Lexer().lex(text)].filter((token) => token.startsWith('#')).map((token) => token.trimEnd());
}

export function isBlock(node: unknown): boolean {
  return isCollection(node) && !node.flow;
}

export function isEmpty(node: ParsedNode): boolean {
  return node.range[0] === node.range[1];
}

/** Where the last character of a value is, leaving out the comments after it. */
export function contentEnd(node: ParsedNode | Pair<ParsedNode, ParsedNode | null>): number {
  if (isPair(node)) return contentEnd(node.value ?? node.key);
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  return last ? contentEnd(last) : node.range[1];
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Where the line of the character before `offset` ends, before its line break. */
export function lineEnd(text: string, offset: number): number {
  const lineFeed = text.indexOf('\n', offset - 1);
  if (lineFeed < 0) return text.length;
  return text[lineFeed - 1] === '\r' ? lineFeed - 1 : lineFeed;
}

export function columnOf(text: string, node: ParsedNode): number {
  return node.range[0] - lineStart(text, node.range[0]);
}

/** How far the file indents one level. */
export function indentStep(text: string, root: ParsedNode): number {
  const nested = isMap(root) ? root.items.find(({ value }) => isMap(value) && !value.flow)?.value : undefined;
  return nested ? columnOf(text, nested) - columnOf(text, root) : 2;
}
