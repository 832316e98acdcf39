// What the columns and the rows of one SELECT are made from.
import { ANY, along, DIRECT, Extent, type Part, type Path, pathId, ROWS } from '../../model/sql-graph.ts';
import { gives, namesOf, type Output, outputsOf } from './outputs.ts';
import type { Expression, Node } from './parser.ts';
import { folded, type Reference, referencesIn } from './references.ts';
import { distinct, type Flow, merged, type Relation } from './relation.ts';
import { type Scope, type Source, sourcesOf } from './sources.ts';

/** Those that surely have a column or, failing any, those that may. */
function holders<Holder>(all: readonly Holder[], has: (holder: Holder) => boolean | undefined): Holder[] {
  const sure = all.filter(has);
  return sure.length > 0 ? sure : all.filter((holder) => has(holder) === undefined);
}

function conjuncts(condition: Expression | null | undefined): Expression[] {
  if (!condition) return [];
  return 'and' in condition ? [...conjuncts(condition.and.left), ...conjuncts(condition.and.right)] : [condition];
}

/** It matches a row with all those in a range of its own. */
const isRange = (condition: Expression) =>
  !('eq' in condition) && referencesIn(condition).list.some(({ path }) => path.exact);

function isCopy(expression: Expression): boolean {
  if (!('alias' in expression)) return 'column' in expression;
  const { this: value, alias } = expression.alias;
  return 'column' in value && folded(value.column.name) === folded(alias);
}

export class SelectRelation implements Relation {
  readonly columns?: readonly string[];
  readonly #select: Node<'select'>;
  readonly #scope: Scope;
  readonly #sources: readonly Source[];
  readonly #outputs: readonly Output[];
  readonly #filters: readonly Expression[];
  readonly #joining: Partial<Path>;
  /** While a flow is gathered: what it has taken in, so that nothing is followed twice or in a circle. */
  readonly #seen = new Map<unknown, Set<string>>();
  readonly #has = new Map<string, boolean | undefined>();
  readonly #flows = new Map<Part, Flow>();

  constructor(select: Node<'select'>, scope: Scope) {
    this.#select = select;
    this.#scope = scope;
    this.#sources = sourcesOf(select, scope, (tree) => this.#read(tree, DIRECT));
    this.#outputs = outputsOf(select, this.#sources);
    this.#filters = conjuncts(select.where_clause?.this);
    const byRange = this.#sources.some(({ join }) => conjuncts(join?.on).some(isRange));
    this.#joining = { joined: this.#sources.length > 1, spread: byRange ? Extent.group : Extent.row };
    this.columns = namesOf(this.#outputs);
  }

  has(column: string): boolean | undefined {
    if (!this.#has.has(column)) {
      const [holder] = holders(this.#outputs, (output) => gives(output, column));
      this.#has.set(column, holder ? gives(holder, column) : false);
    }
    return this.#has.get(column);
  }

  flow(part: Part): Flow {
    this.#seen.clear();
    const flow = this.#flows.get(part) ?? distinct(this.#gather(part));
    // What the query around it gives depends on what that has taken in already.
    if (!this.#scope.outer) this.#flows.set(part, flow);
    return flow;
  }

  #gather(part: Part): Flow {
    if (part === ROWS) return this.#rows(DIRECT);
    const outputs = part === ANY ? this.#outputs : holders(this.#outputs, (output) => gives(output, part));
    const values = outputs.map((output) => this.#output(output, part, DIRECT));
    return merged(part === ANY ? [...values, this.#rows(DIRECT)] : values);
  }

  #once(what: unknown, path: Path, gather: () => readonly Flow[]): Flow {
    const paths = this.#seen.get(what) ?? new Set();
    if (paths.has(pathId(path))) return merged([]);
    this.#seen.set(what, paths.add(pathId(path)));
    return merged(gather());
  }

  #output(output: Output, part: Part, path: Path): Flow {
    if ('source' in output) return this.#from(output.source, part, path);
    const { expression } = output;
    if (isCopy(expression)) return this.#read(expression, path);
    const { window, aggregates, callsUnknown } = referencesIn(expression);
    const { group_by, windows } = this.#select;
    if (!window && !aggregates && !(callsUnknown && group_by)) return this.#read(expression, path);
    // A subquery's filter on the query around it does what GROUP BY would.
    const extent = group_by || (this.#scope.outer && this.#filters.length > 0) ? Extent.group : Extent.all;
    const gathered = along(path, { spread: window, gathered: window && !group_by ? Extent.row : extent });
    const frames = window ? [this.#read(windows ?? [], along(gathered, { exact: true }))] : [];
    return merged([this.#read(expression, gathered), ...frames, this.#rows(gathered)]);
  }

  /** A part of a source. Of any but the first, the join also decides which row it is taken from. */
  #from(source: Source, part: Part, path: Path): Flow {
    const joined = along(path, this.#joining);
    const own = merged([source.relation.flow(part)], joined);
    const optional = this.#sources.filter(({ join }) => /Right|Full|Outer/.test(join?.kind ?? ''));
    const first = source === this.#sources[0];
    const attached = (first ? optional : [source]).map((each) => this.#attachment(each, source, joined));
    return merged([own, ...attached]);
  }

  #attachment(by: Source, source: Source, path: Path): Flow {
    return this.#once(by, path, () => {
      const mentions = (filter: Expression) =>
        referencesIn(filter).list.some((each) => each.kind === 'column' && this.#owners(each).includes(source));
      const filters = this.#filters.filter(mentions).map((filter) => this.#read(filter, path));
      return [merged([source.relation.flow(ROWS)], path), this.#condition(by, path), ...filters];
    });
  }

  #condition({ join }: Source, path: Path): Flow {
    if (!join) return merged([]);
    const matched = along(path, { exact: true });
    const shared = join.kind.startsWith('Natural') ? [ANY] : join.using.map(folded);
    const byName = shared.flatMap((part) =>
      this.#sources
        .filter(({ relation }) => part === ANY || relation.has(part) !== false)
        .map(({ relation }) => merged([relation.flow(part)], matched)),
    );
    const on = [...conjuncts(join.on), ...conjuncts(join.match_condition)];
    return merged([...byName, ...on.map((each) => this.#read(each, path))]);
  }

  #rows(given: Path): Flow {
    const { group_by, having, qualify, distinct_on, order_by, limit, fetch } = this.#select;
    const gathered = group_by || this.#select.distinct ? Extent.group : Extent.row;
    const path = along(given, { ...this.#joining, gathered });
    return this.#once(ROWS, path, () => {
      const matched = along(path, { exact: true });
      const ranked = limit || fetch || distinct_on ? order_by?.expressions.map((each) => each.this) : undefined;
      const keys = [...(group_by?.expressions ?? []), ...(distinct_on ?? []), ...(ranked ?? [])];
      return [
        ...this.#sources.flatMap((source) => [
          merged([source.relation.flow(ROWS)], path),
          this.#condition(source, path),
        ]),
        ...[...this.#filters, ...conjuncts(having?.this), ...conjuncts(qualify?.this)].map((each) =>
          this.#read(each, path),
        ),
        ...keys.map((key) => this.#read(this.#selected(key) ?? key, matched)),
        ...this.#outputs
          .filter((output) => this.#tellsRowsApart(output))
          .map((output) => this.#output(output, ANY, matched)),
      ];
    });
  }

  /** What a number in GROUP BY or ORDER BY stands for. */
  #selected(key: Expression): Expression | undefined {
    return 'literal' in key ? this.#select.expressions[Number(key.literal.value) - 1] : undefined;
  }

  #tellsRowsApart(output: Output): boolean {
    const { distinct_on, group_by } = this.#select;
    if (this.#select.distinct && !distinct_on) return true;
    if ('source' in output) return false;
    const { expression } = output;
    // A generator makes a row of each element.
    if ('alias' in expression && /explode|unnest/.test(Object.keys(expression.alias.this)[0] ?? '')) return true;
    return Boolean(group_by?.all) && !referencesIn(expression).aggregates;
  }

  /** What an expression reads, and the expression itself as a passage. */
  #read(tree: object, path: Path): Flow {
    return this.#once(tree, path, () => {
      const { list, names } = referencesIn(tree);
      const own = { uses: [], passages: names ? [{ names, copy: isCopy(tree as Expression) }] : [] };
      return [own, ...list.map((each) => this.#follow(each, along(path, each.path), tree))];
    });
  }

  #follow(reference: Reference, path: Path, within?: object): Flow {
    if (reference.kind === 'query') {
      const inner = this.#scope.query(reference.query, (table, name) =>
        this.#follow({ kind: 'column', table, name, path: DIRECT }, DIRECT),
      );
      // EXISTS (SELECT * …) asks only for rows.
      return merged(
        [ROWS, ...(inner.columns ?? [])].map((part) => inner.flow(part)),
        along(path, { joined: true }),
      );
    }
    if (reference.kind === 'star') {
      const meant = this.#sources.filter(({ alias }) => !reference.table || alias === reference.table);
      return merged(meant.map((source) => this.#from(source, ANY, path)));
    }
    const { table, name } = reference;
    const owners = this.#owners(reference);
    const qualified = table !== undefined && owners.some(({ alias }) => alias === table);
    // What is not a table before a dot is a column with fields.
    const column = qualified ? name : (table ?? name);
    const flows = owners.map((source) => this.#from(source, column, path));
    if (qualified || owners.some(({ relation }) => relation.has(column))) return merged(flows);
    const aliased = this.#outputs.filter(
      (each) => 'name' in each && each.name === column && each.expression !== within,
    );
    const around = this.#scope.outer ? [merged([this.#scope.outer(table, name)], path)] : [];
    return merged([...flows, ...aliased.map((output) => this.#output(output, column, path)), ...around]);
  }

  #owners({ table, name }: { readonly table?: string; readonly name: string }): Source[] {
    const named = this.#sources.filter(({ alias }) => table !== undefined && alias === table);
    return named.length > 0 ? named : holders(this.#sources, ({ relation }) => relation.has(table ?? name));
  }
}
