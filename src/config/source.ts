// YAML text as a tree that knows its positions, within the limits.
import { Composer, isAlias, isMap, isNode, isScalar, isSeq, Lexer, type ParsedNode, Parser } from 'yaml';
import { messageOf, Problem } from '../model/errors.ts';
import { formatCount } from '../model/format.ts';

const MAX_DEPTH = 32;
const MAX_ALIASES = 10_000;
const MAX_VALUES = 1_000_000;

export type SettingPath = readonly PropertyKey[];

export class ProblemAtLine extends Problem {
  readonly line: number;

  constructor(path: string, line: number, message: string) {
    super('input', `${path}, line ${line}: ${message}`);
    this.line = line;
  }
}

export class Source {
  readonly path: string;
  readonly text: string;
  readonly root: ParsedNode | null;
  readonly value: unknown;
  /** For each anchored node that is used, its aliases in order. */
  readonly aliasesOf = new Map<ParsedNode, ParsedNode[]>();
  readonly #targetOf = new Map<ParsedNode, ParsedNode>();

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
    const composer = new Composer({ merge: true, stringKeys: true, uniqueKeys: false, logLevel: 'silent' });
    const [document, second] = composer.compose(this.#tokens(), true, text.length);
    if (second) throw this.problemAt(second.range[0], 'A second YAML document starts here. Keep one.');
    const [error] = [...(document?.errors ?? []), ...(document?.warnings ?? [])];
    if (error) {
      const line = text.split('\n')[this.lineAt(error.pos[0]) - 1] ?? '';
      const hint = /[^"']\$\{/.test(line) ? ` Inside { } or [ ], "\${…}" needs quotes.` : '';
      // Some of the parser's messages end with the offending text, which may be a secret.
      throw this.problemAt(error.pos[0], `Not valid YAML: ${error.message.replace(/: .*/s, '')}.${hint}`);
    }
    this.root = document?.contents ?? null;
    this.#checkTree();
    try {
      this.value = document?.toJS({ maxAliasCount: -1 });
    } catch (cause) {
      throw new Problem('input', `${path}: Not valid YAML: ${messageOf(cause)}.`);
    }
  }

  lineAt(offset: number): number {
    return this.text.slice(0, offset).split('\n').length;
  }

  problemAt(offset: number, message: string): Problem {
    return new ProblemAtLine(this.path, this.lineAt(offset), message);
  }

  /** Where a setting is written or, if it is not, the nearest one around it. */
  offsetOf(setting: SettingPath): number {
    let found = { offset: this.root?.range[0] ?? 0, node: this.root };
    for (const step of setting) {
      const child = this.#child(found.node, step);
      if (!child) break;
      found = child;
    }
    return found.offset;
  }

  #child(parent: ParsedNode | null, step: PropertyKey): { offset: number; node: ParsedNode | null } | undefined {
    const node = parent && (this.#targetOf.get(parent) ?? parent);
    if (isSeq(node)) {
      const item = node.items[Number(step)];
      return item && { offset: item.range[0], node: item };
    }
    if (!isMap(node)) return undefined;
    const pair = node.items.find(({ key }) => keyName(key) === step);
    if (pair) return { offset: pair.key.range[0], node: pair.value };
    const merged = node.items.find(({ key }) => keyName(key) === '<<')?.value ?? null;
    return (isSeq(merged) ? merged.items : [merged]).map((each) => this.#child(each, step)).find(Boolean);
  }

  /** Feeds the parser by hand, to stop deep nesting before anything recurses over it. */
  *#tokens() {
    const parser = new Parser();
    for (const lexeme of new Lexer().lex(this.text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length > MAX_DEPTH + 2) {
        throw this.problemAt(parser.offset, `Nested more than ${MAX_DEPTH} levels deep, which is the limit.`);
      }
    }
    yield* parser.end();
  }

  /** One pass for repeated keys and for what aliases expand to. The library's own checks are quadratic or too tight. */
  #checkTree(): void {
    const anchors = new Map<string, { node: ParsedNode; size?: number }>();
    const measure = (node: ParsedNode | null): number => {
      if (!isNode(node)) return 1;
      const refuse = (message: string) => this.problemAt(node.range[0], message);
      if (isAlias(node)) {
        const target = anchors.get(node.source);
        if (target?.size === undefined) throw refuse(`*${node.source} has no finished &${node.source} before it.`);
        this.#targetOf.set(node, target.node);
        if (this.#targetOf.size > MAX_ALIASES)
          throw refuse(`More than ${formatCount(MAX_ALIASES)} aliases, the limit.`);
        const aliases = this.aliasesOf.get(target.node) ?? [];
        aliases.push(node);
        this.aliasesOf.set(target.node, aliases);
        return target.size;
      }
      const anchor: { node: ParsedNode; size?: number } = { node };
      if (node.anchor) anchors.set(node.anchor, anchor);
      let size = 1;
      if (isSeq(node)) for (const item of node.items) size += measure(item);
      if (isMap(node)) {
        const seen = new Set<string>();
        for (const { key, value } of node.items) {
          const name = keyName(key);
          if (name === '__proto__') throw this.problemAt(key.range[0], `"${name}" cannot be used as a name.`);
          if (seen.has(name.toLowerCase())) throw this.problemAt(key.range[0], `"${name}" is here twice. Keep one.`);
          seen.add(name.toLowerCase());
          size += measure(key) + measure(value);
        }
      }
      if (size > MAX_VALUES)
        throw refuse(`More than ${formatCount(MAX_VALUES)} values with aliases expanded, the limit.`);
      anchor.size = size;
      return size;
    };
    measure(this.root);
  }
}

export function keyName(key: unknown): string {
  return isScalar(key) ? (key.source ?? '') : '';
}
