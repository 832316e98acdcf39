// Cuts a model's SQL into steps by its brackets alone, so that a step the parser cannot read costs only that step.
import { ANY, type Part, UNKNOWN_PATH } from '../../model/sql-graph.ts';
import { endOfNode, type Node, splitWith, statementsIn } from '../../queries/written/structure.ts';
import { tablesRead } from '../../queries/written/tables-read.ts';
import { endOf, keyword, nameIn, type Syntax } from '../../queries/written/tokens.ts';
import { parseQuery } from './parser.ts';
import { recursing, relationOf, type Tables, withCte } from './query.ts';
import { merged, NO_INPUTS, type Relation, renamed, stageRelation } from './relation.ts';

/** A CTE, or a model's last SELECT. */
export type Step = {
  readonly stage: string;
  /** The names of the CTEs that it is nested in, outermost first, then its own. None for the last SELECT. */
  readonly names: readonly Node[];
  /** Its own query, without the CTEs before it. Its relation counts offsets from the first of these. */
  readonly nodes: readonly Node[];
  readonly relation: Relation;
  /** Where the parser gave up on it. */
  readonly unreadAt?: number;
  /** The model's text as written up to the step's end, as a query for the step's rows. */
  cut(): string;
};

export type Language = { readonly syntax: Syntax; readonly grammar: string };

const endOfLast = (nodes: readonly Node[]) => nodes.slice(-1).map(endOfNode)[0] ?? 0;

/** Each part depends on the whole of every table that the step names, and passes wherever its name stands. */
function unreadRelation(text: string, nodes: readonly Node[], tables: Tables, syntax: Syntax): Relation {
  const inputs = tablesRead(text, syntax).map(({ path }) => tables(path).flow(ANY));
  const start = nodes[0]?.offset ?? 0;
  const passagesOf = (part: Part) =>
    nodes
      .filter((node) => nameIn(node) === part)
      .map((node) => ({ names: { start: node.offset - start, end: endOf(node) - start }, copy: false }));
  return {
    ...NO_INPUTS,
    flow: (part) => ({ ...merged(inputs, UNKNOWN_PATH), passages: passagesOf(part) }),
  };
}

/** What stands between a CTE's body and the comma or WITH before it: its name, then any list of columns. */
function headOf(nodes: readonly Node[], body: Node): readonly Node[] {
  const before = nodes.slice(0, nodes.indexOf(body));
  return before.slice(before.findLastIndex((node) => [',', 'with', 'recursive'].includes(keyword(node))) + 1);
}

/** In the order of the SQL, so each comes after those that it reads. Throws a `SqlFault` if brackets do not pair up. */
export function stepsOf(model: string, sql: string, { syntax, grammar }: Language, stored: Tables): Step[] {
  const steps: Step[] = [];

  function addStep(all: readonly Node[], given: Tables, names: readonly Node[], adapt = (own: Relation) => own) {
    const { ctes, recursive, rest: nodes } = splitWith(all);
    let tables = given;
    for (const { name, body } of ctes) {
      const [written = body, list] = headOf(all, body);
      const columns = list?.inner?.flatMap((node) => nameIn(node) ?? []) ?? [];
      const asCte = (own: Relation) => (recursive ? recursing(renamed(own, columns)) : renamed(own, columns));
      tables = withCte(tables, name, addStep(body.inner ?? [], tables, [...names, written], asCte));
    }
    const text = sql.slice(nodes[0]?.offset, endOfLast(nodes));
    const parsed = parseQuery(text, grammar);
    const relation = adapt(
      parsed.query ? relationOf(parsed.query, tables) : unreadRelation(text, nodes, tables, syntax),
    );
    const stage = `${model}#${steps.length}`;
    const unreadAt = parsed.query ? undefined : (nodes[0]?.line ?? 1) + parsed.line - 1;
    const selects = names.toReversed().map((name) => `\n)\nSELECT * FROM ${name.text}`);
    steps.push({
      stage,
      names,
      nodes,
      relation,
      unreadAt,
      cut: () => sql.slice(0, endOfLast(nodes)) + selects.join(''),
    });
    return stageRelation(stage, relation);
  }

  addStep(statementsIn(sql, syntax).at(-1) ?? [], stored, []);
  return steps;
}
