import { sameName } from '../model/names.ts';
import { SYNTAXES } from '../queries/dialects/syntaxes.ts';
import { SqlFault } from '../queries/written/structure.ts';
import { type TableMention, tablesRead } from '../queries/written/tables-read.ts';
import { sqlSourceOf } from './hazards/sources.ts';
import type { DbtNode, Manifest } from './manifest.ts';

/** A model's SQL as `dbt compile` left it, with its ephemeral parents pasted in. `dbt parse` writes none. */
export function compiledSql({ raw }: DbtNode): string | undefined {
  if (raw.language === 'python') return undefined;
  return (raw.compiled_code ?? raw.compiled_sql)?.replace(/\r\n?/g, '\n');
}

const NOT_MODELS = { seed: 'a seed', source: 'a source', snapshot: 'a snapshot' };

function readsItself(sql: string, { alias, schema }: DbtNode): boolean {
  const isOwn = ({ path }: TableMention) =>
    sameName(path.at(-1), alias) && (path.length === 1 || sameName(path.at(-2), schema));
  return SYNTAXES.some((syntax) => {
    try {
      return tablesRead(sql, syntax).some(isOwn);
    } catch (error) {
      // It is not written by these rules.
      if (error instanceof SqlFault) return false;
      throw error;
    }
  });
}

const INCREMENTAL_BRANCH = /\{%-?\s*if\s+is_incremental\(\s*\)\s*-?%\}(.*?)\{%/gs;
/** Shorter text, such as `where`, could come from anywhere. */
const TELLING_LENGTH = 12;

/** For a branch that takes the last few days, and so never names the model's own table. */
function holdsIncrementalBranch(sql: string, source: string): boolean {
  const pieces = [...source.matchAll(INCREMENTAL_BRANCH)].flatMap(([, branch = '']) =>
    branch.split(/\{[{#].*?[}#]\}/s),
  );
  return pieces
    .map((piece) => piece.trim())
    .some((piece) => piece.length >= TELLING_LENGTH && sql.split(piece).length >= source.split(piece).length);
}

const sourceOf = ({ raw }: DbtNode) => (raw.raw_code ?? raw.raw_sql ?? '').replace(/\r\n?/g, '\n');

/** Why running the node's compiled SQL would not give its table's rows, as a sentence. */
export function whyNotToRun(node: DbtNode): string | undefined {
  const { name, kind, raw } = node;
  if (kind !== 'model') return `${name} is ${NOT_MODELS[kind]}, so no SELECT gives its rows.`;
  if (raw.language === 'python') return `${name} is a Python model, so it has no SQL to run.`;
  const sql = compiledSql(node);
  if (!sql?.trim())
    return `The manifest has no compiled SQL for ${name}. Run \`dbt compile\`: \`dbt parse\` writes none.`;
  if (raw.config?.materialized !== 'incremental') return undefined;
  if (!readsItself(sql, node) && !holdsIncrementalBranch(sql, sourceOf(node))) return undefined;
  return `${name} was compiled with its is_incremental() branch, so its SQL gives only the latest rows. Run \`dbt compile --full-refresh\`.`;
}

/** The files of a model and of the ephemeral models pasted into it that have been edited since the manifest was made. */
export function editedSinceCompiled(model: DbtNode, manifest: Manifest): string[] {
  const pasted = new Set([model]);
  for (const { parents } of pasted) {
    for (const parent of parents.map((id) => manifest.nodes.get(id))) if (parent?.ephemeral) pasted.add(parent);
  }
  return [...pasted].flatMap((node) => {
    const copy = sourceOf(node).trim();
    // Some manifests hold a placeholder for the text.
    const onDisk = /^(--placeholder--)?$/.test(copy) ? undefined : sqlSourceOf(node.raw, copy, manifest);
    return onDisk && onDisk.sql.trim() !== copy ? onDisk.file : [];
  });
}
