// The SQL of a dbt project as a graph of stages. A model is parsed when it is first asked about.

import { messageOf } from '../../model/errors.ts';
import { sameName } from '../../model/names.ts';
import { ANY, DIRECT, type Part, ROWS, type SqlGraph, type Use, wholeTable } from '../../model/sql-graph.ts';
import { ESCAPING_SYNTAX } from '../../queries/dialects/syntaxes.ts';
import { SqlFault } from '../../queries/written/structure.ts';
import { tablesRead } from '../../queries/written/tables-read.ts';
import { nameIn, STANDARD_SYNTAX } from '../../queries/written/tokens.ts';
import { compiledSql } from '../compiled.ts';
import { engineOf } from '../engine.ts';
import type { DbtNode, Manifest } from '../manifest.ts';
import { loadParser } from './parser.ts';
import type { Tables } from './query.ts';
import { type Flow, NO_INPUTS, stageRelation } from './relation.ts';
import { type Language, type Step, stepsOf } from './steps.ts';
import { withoutJinja } from './without-jinja.ts';

/** What dbt puts before the name of an ephemeral model that it pastes in. */
const PASTED = '__dbt__cte__';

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
  readonly why?: string;
};

export class ProjectSql implements SqlGraph {
  readonly manifest: Manifest;
  readonly language: Language;
  readonly #readings = new Map<string, Reading>();
  /** Only of the models that were asked about. */
  readonly #unread = new Map<string, string | undefined>();
  readonly #steps = new Map<string, ModelStep>();

  private constructor(manifest: Manifest) {
    this.manifest = manifest;
    const engine = engineOf(manifest);
    const syntax = engine?.backslashEscapes ? ESCAPING_SYNTAX : STANDARD_SYNTAX;
    this.language = { syntax, grammar: engine?.grammar ?? manifest.adapter ?? '' };
  }

  static async open(manifest: Manifest): Promise<ProjectSql> {
    await loadParser();
    return new ProjectSql(manifest);
  }

  usesOf(stage: string, part: Part): readonly Use[] {
    const step = this.#steps.get(stage);
    if (step) return this.flowOf(step, part).uses;
    const node = this.manifest.nodes.get(stage);
    if (!node || node.parents.length === 0) return [];
    const { steps, unnamed, why } = this.#read(node);
    const last = steps.at(-1);
    const isRead = last && (part === ROWS || part === ANY || last.relation.has(part) !== false);
    if (!this.#unread.get(stage)) this.#unread.set(stage, isRead ? why : (why ?? `its SQL has no column ${part}`));
    return isRead
      ? [{ stage: last.stage, part, path: DIRECT }, ...unnamed.map(wholeTable)]
      : node.parents.map(wholeTable);
  }

  flowOf({ relation, node }: ModelStep, part: Part): Flow {
    try {
      return relation.flow(part);
    } catch (error) {
      this.#unread.set(node.id, whyNotFollowed(error));
      return { uses: node.parents.map(wholeTable), passages: [] };
    }
  }

  modelOf(stage: string): string {
    return this.#steps.get(stage)?.node.id ?? stage;
  }

  whyUnread(model: string): string | undefined {
    return this.#unread.get(model);
  }

  /** None for a table. */
  step(stage: string): ModelStep | undefined {
    return this.#steps.get(stage);
  }

  /** The last SELECT ends them. */
  stepsOf(node: DbtNode): readonly ModelStep[] {
    return this.#read(node).steps;
  }

  whyNoSteps(node: DbtNode): string | undefined {
    return this.#read(node).why;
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

    const stored: Tables = (path) => {
      const input = nodeNamedBy(path, inputs);
      return input ? stageRelation(input.id, { has: (column) => this.#surelyHas(input, column) }) : NO_INPUTS;
    };
    try {
      const steps = stepsOf(node.id, sql, this.language, stored).map((step) => asModelStep(step, node, inputs, sql));
      for (const step of steps) this.#steps.set(step.stage, step);
      const read = tablesRead(sql, this.language.syntax).map(({ path }) => nodeNamedBy(path, inputs));
      const named = new Set([...read, ...steps.map((step) => step.node)]);
      const unnamed = inputs.filter((input) => node.parents.includes(input.id) && !named.has(input));
      return { steps, unnamed: unnamed.map(({ id }) => id), why: whyPartlyRead(steps, unnamed) };
    } catch (error) {
      return unread(whyNotFollowed(error));
    }
  }

  /** It tells whose a bare name is in a join. That a table lacks a column is never taken from its SQL, which may be newer. */
  #surelyHas(node: DbtNode, column: string): true | undefined {
    return this.stepsOf(node).at(-1)?.relation.has(column) || undefined;
  }

  /** Its parents, and those of the ephemeral models that are pasted into it. */
  #inputsOf(node: DbtNode): DbtNode[] {
    const parentsOf = ({ parents }: DbtNode) => parents.flatMap((id) => this.manifest.nodes.get(id) ?? []);
    const inputs = new Set(parentsOf(node));
    for (const input of inputs) if (input.ephemeral) for (const parent of parentsOf(input)) inputs.add(parent);
    return [...inputs];
  }
}

function nodeNamedBy(path: readonly string[], inputs: readonly DbtNode[]): DbtNode | undefined {
  const alike = inputs.filter(({ alias }) => sameName(alias, path.at(-1)));
  return alike.find(({ schema }) => sameName(schema, path.at(-2))) ?? alike[0];
}

function asModelStep(step: Step, model: DbtNode, inputs: readonly DbtNode[], sql: string): ModelStep {
  const pasted = inputs.find(({ name }) => sameName(PASTED + name, nameIn(step.names[0])));
  const own = step.names.at(-1);
  const written = own?.type === 'name' ? own.text.slice(1, -1) : own?.text;
  const node = pasted ?? model;
  return {
    ...step,
    name: written === undefined || (pasted && step.names.length === 1) ? node.name : written,
    node,
    sql,
  };
}

function whyPartlyRead(steps: readonly Step[], unnamed: readonly DbtNode[]): string | undefined {
  const line = steps.find(({ unreadAt }) => unreadAt !== undefined)?.unreadAt;
  if (line !== undefined) return `the SQL parser stops at line ${line} of its compiled SQL`;
  return unnamed.length > 0 ? `its SQL does not name ${unnamed.map(({ name }) => name).join(' or ')}` : undefined;
}

/** The parser has hundreds of kinds of node. One in a shape that was not foreseen must not cost a run its report. */
function whyNotFollowed(error: unknown): string {
  return `its compiled SQL ${error instanceof SqlFault ? error.message : `could not be followed (${messageOf(error)})`}`;
}
