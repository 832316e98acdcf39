// Changes a YAML file by splicing its text. Printing the tree again would restyle lines that nobody touched.
import { isDeepStrictEqual } from 'node:util';
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import { keyName, type Source } from './source.ts';
import {
  blockLines,
  columnOf,
  commentsIn,
  contentEnd,
  flowItems,
  flowText,
  indentStep,
  isBlock,
  isEmpty,
  lineEnd,
  lineStart,
} from './yaml-text.ts';

type Entries = Record<string, unknown>;
type Splice = { readonly from: number; readonly to: number; readonly text: string };
type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

const isEntries = (value: unknown): value is Entries =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function changedEntries(before: Entries, after: Entries): Entries {
  return Object.fromEntries(Object.entries(after).filter(([key, value]) => !isDeepStrictEqual(before[key], value)));
}

/** The text of `source` changed to read as `after`, which may add and change entries but not remove any. */
export function rewrite(source: Source, after: unknown): string {
  const root = source.root as ParsedNode;
  const rewriter = new Rewriter(source, indentStep(source.text, root));
  rewriter.change(root, source.value, after, undefined);
  return rewriter.result();
}

class Rewriter {
  readonly #source: Source;
  readonly #text: string;
  readonly #step: number;
  readonly #eol: string;
  readonly #splices: Splice[] = [];
  readonly #newAnchorHolders = new Map<ParsedNode, string>();

  constructor(source: Source, step: number) {
    this.#source = source;
    this.#text = source.text;
    this.#step = step;
    this.#eol = /\r?\n/.exec(source.text)?.[0] ?? '\n';
  }

  result(): string {
    for (const [alias, text] of this.#newAnchorHolders) this.#replace(alias, text);
    let done = 0;
    let text = '';
    for (const splice of this.#splices.toSorted((a, b) => a.from - b.from)) {
      text += this.#text.slice(done, splice.from) + splice.text;
      done = splice.to;
    }
    return text + this.#text.slice(done);
  }

  /** `parent` is the collection that holds `node`. */
  change(node: ParsedNode, before: unknown, after: unknown, parent: Collection | undefined): void {
    if (isDeepStrictEqual(before, after)) return;
    const shared = this.#source.aliasesOf.has(node);
    if (isEntries(before) && isEntries(after)) {
      if (isAlias(node) || shared) this.#override(node, changedEntries(before, after));
      else this.#changeMap(node as YAMLMap.Parsed, before, after);
      return;
    }
    if (shared) this.#handOverAnchor(node, before);
    if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
      if (after.some(isEntries)) this.#changeList(node, before, after);
      else this.#changeNames(node, after);
    } else if (isEmpty(node) && parent && !parent.flow && typeof after === 'object') {
      this.#addLines(node.range[1], columnOf(this.#text, parent) + this.#step, blockLines(after, this.#step));
    } else {
      const keptBreak = /\r?\n$/.exec(this.#slice(node))?.[0] ?? '';
      const space = this.#text[node.range[0] - 1] === ':' ? ' ' : '';
      this.#passAnchorOn(node);
      this.#replace(node, space + flowText(after) + keptBreak);
    }
  }

  #changeMap(map: YAMLMap.Parsed, before: Entries, after: Entries): void {
    const pairs = new Map(map.items.map((pair) => [keyName(pair.key), pair]));
    const added: [string, unknown][] = [];
    for (const [name, value] of Object.entries(changedEntries(before, after))) {
      const pair = pairs.get(name);
      if (!pair) added.push([name, value]);
      else if (pair.value) this.change(pair.value, before[name], value, map);
      else this.#insert(pair.key.range[1], `: ${flowText(value)}`);
    }
    if (added.length > 0) this.#append(map, Object.fromEntries(added));
  }

  #changeList(list: YAMLSeq.Parsed, before: unknown[], after: unknown[]): void {
    for (const [index, item] of list.items.entries()) this.change(item, before[index], after[index], list);
    if (after.length > before.length) this.#append(list, after.slice(before.length));
  }

  #append(collection: Collection, additions: Entries | unknown[]): void {
    const last = collection.items.at(-1);
    if (collection.flow) {
      if (last) this.#insert(contentEnd(last), `, ${flowItems(additions)}`);
      else this.#insert(collection.range[0] + 1, flowItems(additions));
      return;
    }
    const neighbour = last && 'key' in last ? last.value : last;
    const oneLineEach = collection !== this.#source.root && isMap(neighbour) && neighbour.flow;
    const lines = blockLines(additions, this.#step, oneLineEach ? 1 : undefined);
    this.#addLines(contentEnd(collection), columnOf(this.#text, collection), lines);
  }

  /** Names that stay keep their quotes and their comments, and the comments of those that go are kept too. */
  #changeNames(list: YAMLSeq.Parsed, names: unknown[]): void {
    const margin = ' '.repeat(columnOf(this.#text, list));
    const itemFor = (name: unknown) => list.items.find((item) => isScalar(item) && item.value === name);
    if (list.flow) {
      const comments = commentsIn(this.#slice(list)).map((comment) => ` ${comment}${this.#eol}${margin}`);
      const items = names.map((name) => this.#slice(itemFor(name)) || flowText(name));
      const padding = /^\[ \w/.test(this.#slice(list)) ? ' ' : '';
      this.#replace(list, `[${comments.join('')}${padding}${items.join(', ')}${padding}]`);
      return;
    }
    const from = lineStart(this.#text, list.range[0]);
    const unused = new Map<ParsedNode | undefined, string>();
    let to = from;
    for (const item of list.items) {
      const start = to === from ? from : this.#text.indexOf('\n', to) + 1;
      to = lineEnd(this.#text, item.range[1]);
      unused.set(item, this.#text.slice(start, to));
    }
    const lines = names.map((name) => unused.get(itemFor(name)) ?? `${margin}- ${flowText(name)}`);
    for (const name of names) unused.delete(itemFor(name));
    const comments = [...unused.values()].flatMap(commentsIn).map((comment) => margin + comment);
    this.#splices.push({ from, to, text: [...comments, ...lines].join(this.#eol) });
  }

  /** Settings that other tables share through an anchor are merged in, so that the change is to this table only. */
  #override(node: ParsedNode, entries: Entries): void {
    const from = isAlias(node) ? node.range[0] : this.#anchorStart(node);
    if (!isBlock(node)) {
      const merged = this.#text.slice(from, node.range[1]);
      this.#splices.push({ from, to: node.range[1], text: `{ <<: ${merged}, ${flowItems(entries)} }` });
      return;
    }
    const column = columnOf(this.#text, node);
    const to = lineEnd(this.#text, contentEnd(node));
    const shared = this.#text.slice(from, to).replace(/\n(?=[^\r\n])/g, `\n${' '.repeat(this.#step)}`);
    const text = `${this.#eol}${' '.repeat(column)}<<: ${shared}`;
    this.#splices.push({ from: this.#text.slice(0, from).trimEnd().length, to, text });
    this.#addLines(to, column, blockLines(entries, this.#step));
  }

  /** A list or a value cannot be merged, so its first alias takes over the anchor and the old value. */
  #handOverAnchor(node: ParsedNode, before: unknown): void {
    const anchor = `&${(node as Collection).anchor}`;
    const from = this.#anchorStart(node);
    this.#splices.push({ from: from - 1, to: from + anchor.length, text: '' });
    const [alias] = this.#source.aliasesOf.get(node) ?? [];
    if (alias) this.#newAnchorHolders.set(alias, `${anchor} ${flowText(before)}`);
  }

  /** If an alias that was to take over an anchor is itself replaced, the next one takes it. */
  #passAnchorOn(node: ParsedNode): void {
    const anchored = this.#newAnchorHolders.get(node);
    if (anchored === undefined) return;
    this.#newAnchorHolders.delete(node);
    const aliases = [...this.#source.aliasesOf.values()].find((each) => each.includes(node)) ?? [];
    const next = aliases[aliases.indexOf(node) + 1];
    if (next) this.#newAnchorHolders.set(next, anchored);
  }

  #anchorStart(node: ParsedNode): number {
    return this.#text.lastIndexOf(`&${(node as Collection).anchor}`, node.range[0]);
  }

  #addLines(after: number, column: number, lines: readonly string[]): void {
    this.#insert(lineEnd(this.#text, after), lines.map((line) => this.#eol + ' '.repeat(column) + line).join(''));
  }

  #slice(node: ParsedNode | undefined): string {
    return node ? this.#text.slice(node.range[0], node.range[1]) : '';
  }

  #insert(at: number, text: string): void {
    this.#splices.push({ from: at, to: at, text });
  }

  #replace(node: ParsedNode, text: string): void {
    this.#splices.push({ from: node.range[0], to: node.range[1], text });
  }
}
