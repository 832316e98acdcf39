// The SQL of a dbt project as a graph of stages. A model is parsed when it is first asked about.
import { sameName } from '../../model/names.ts';
import { ANY, DIRECT, type Part, ROWS, type SqlGraph, type Use, wholeTable } from '../../model/sql-graph.ts';
import { compiledSql } from '../compiled.ts';
import { engineOf } from '../engine.ts';
import type { DbtNode, Manifest } from '../manifest.ts';
import { loadParser, type Node, parseQuery } from './parser.ts';
import { type Step, stepsOf } from './steps.ts';
import { withoutJinja } from './without-jinja.ts';

/** What dbt puts before the name of an ephemeral model that it pastes in. */
const PASTED = /^__dbt__cte__/i;

export type ModelStep = Step & {
  /** The CTE's, an ephemeral model's for its CTE, or the model's for its last SELECT. */
  readonly name: string;
  /** The model in whose file it is written. */
  readonly node: DbtNode;
  /** The text that its offsets are in. */
  readonly sql: string;
};

type Reading = {
  /** None if the SQL could not be read. */
  readonly steps: readonly ModelStep[];
  /** Parents that the SQL does not name, such as one that a macro looks up while dbt compiles. */
  readonly unnamed: readonly string[];
  why?: string;
};

export class ProjectSql implements SqlGraph {
  readonly manifest: Manifest;
  readonly #readings = new Map<string, Reading>();
  readonly #steps = new Map<string, ModelStep>();

  private constructor(manifest: Manifest) {
    this.manifest = manifest;
  }

  static async open(manifest: Manifest): Promise<ProjectSql> {
    await loadParser();
    return new ProjectSql(manifest);
  }

  usesOf(stage: string, part: Part): readonly Use[] {
    const step = this.#steps.get(stage);
    if (step) return step.relation.flow(part).uses;
    const node = this.manifest.nodes.get(stage);
    if (!node || node.parents.length === 0) return [];
    const reading = this.#read(node);
    const { steps, unnamed } = reading;
    const last = steps.at(-1);
    if (last && (part === ROWS || part === ANY || last.relation.has(part) !== false))
      return [{ stage: last.stage, part, path: DIRECT }, ...unnamed.map(wholeTable)];
    reading.why ??= `its SQL has no column ${part}`;
    return node.parents.map(wholeTable);
  }

  modelOf(stage: string): string {
    return this.#steps.get(stage)?.node.id ?? stage;
  }

  whyUnread(model: string): string | undefined {
    return this.#readings.get(model)?.why;
  }

  /** None for a table. */
  step(stage: string): ModelStep | undefined {
    return this.#steps.get(stage);
  }

  /** The last SELECT ends them. */
  stepsOf(node: DbtNode): readonly ModelStep[] {
    return this.#read(node).steps;
  }

  #read(node: DbtNode): Reading {
    const reading = this.#readings.get(node.id) ?? this.#parse(node);
    this.#readings.set(node.id, reading);
    return reading;
  }

  #parse(node: DbtNode): Reading {
    const unread = (why: string) => ({ steps: [], unnamed: [], why });
    if (node.kind !== 'model') return unread(`it is a ${node.kind}`);
    if (node.raw.language === 'python') return unread('it is a Python model');
    const inputs = this.#inputsOf(node);
    const sql = compiledSql(node) ?? withoutJinja(node, inputs);
    if (!sql) return unread('the manifest has no compiled SQL for it; run `dbt compile`');
    const parsed = parseQuery(sql, engineOf(this.manifest)?.grammar ?? this.manifest.adapter ?? 'generic');
    if ('error' in parsed) return unread(parsed.error);

    const named = new Set<DbtNode>();
    const found = stepsOf(node.id, parsed.query, (table) => {
      const input = nodeNamedBy(table, inputs);
      return input && named.add(input) && input.id;
    });
    const steps = found.map((step) => {
      const [outermost, own] = [step.names[0]?.name ?? '', step.names.at(-1)?.name];
      const pasted = inputs.find(({ name }) => PASTED.test(outermost) && sameName(name, outermost.replace(PASTED, '')));
      if (pasted) named.add(pasted);
      return { ...step, name: own?.replace(PASTED, '') ?? node.name, node: pasted ?? node, sql };
    });
    for (const step of steps) this.#steps.set(step.stage, step);
    // A subquery in an expression is read only when something depends on it.
    for (const { relation } of steps) relation.flow(ANY);
    const unnamed = inputs.filter((input) => node.parents.includes(input.id) && !named.has(input));
    const why =
      unnamed.length > 0 ? `its SQL does not name ${unnamed.map(({ name }) => name).join(' or ')}` : undefined;
    return { steps, unnamed: unnamed.map(({ id }) => id), why };
  }

  /** Its parents, and those of the ephemeral models that are pasted into it. */
  #inputsOf(node: DbtNode): DbtNode[] {
    const parentsOf = ({ parents }: DbtNode) => parents.flatMap((id) => this.manifest.nodes.get(id) ?? []);
    const inputs = new Set(parentsOf(node));
    for (const input of inputs) if (input.ephemeral) for (const parent of parentsOf(input)) inputs.add(parent);
    return [...inputs];
  }
}

function nodeNamedBy({ name, schema }: Node<'table'>, inputs: readonly DbtNode[]): DbtNode | undefined {
  const alike = inputs.filter(({ alias }) => sameName(alias, name.name));
  return alike.find((node) => sameName(node.schema ?? '', schema?.name ?? '')) ?? alike[0];
}
