import { isDeepStrictEqual } from 'node:util';
import { withDescendants } from '../model/lineage.ts';
import type { DbtNode, Manifest } from './manifest.ts';

/** Settings that cannot change a table's rows. */
const COSMETIC = ['tags', 'meta', 'docs', 'persist_docs', 'grants', 'group', 'access'];

/** The ids of the macros that a node calls, directly or through other macros. */
export function macrosUsedBy(node: DbtNode, manifest: Manifest): Set<string> {
  const used = new Set(node.raw.depends_on?.macros);
  for (const id of used) for (const inner of manifest.macros[id]?.depends_on?.macros ?? []) used.add(inner);
  return used;
}

const withPlainLineEnds = (code: string | null | undefined) => code?.replaceAll('\r\n', '\n').trim();

function definitionOf(node: DbtNode, manifest: Manifest): unknown {
  const { raw } = node;
  // As written rather than as rendered, so that manifests made for two targets can be compared.
  const settings = Object.entries(raw.unrendered_config ?? raw.config ?? {});
  return {
    alias: node.alias,
    ephemeral: node.ephemeral,
    sourceSchema: node.kind === 'source' ? node.schema : undefined,
    code: withPlainLineEnds(raw.raw_code ?? raw.raw_sql) || raw.checksum?.checksum,
    settings: Object.fromEntries(settings.filter(([name]) => !COSMETIC.includes(name))),
    parents: new Set(node.parents),
    macros: new Map(
      [...macrosUsedBy(node, manifest)].map((id) => [id, withPlainLineEnds(manifest.macros[id]?.macro_sql)]),
    ),
  };
}

/** Nodes that are new, or whose SQL, seed data, settings, parents or macros differ. */
export function changedNodes(before: Manifest, after: Manifest): DbtNode[] {
  return [...after.nodes.values()].filter((node) => {
    const earlier = before.nodes.get(node.id);
    return !earlier || !isDeepStrictEqual(definitionOf(earlier, before), definitionOf(node, after));
  });
}

/** The changed nodes and everything built from them, parents first. */
export function affectedNodes(before: Manifest, after: Manifest): DbtNode[] {
  const changed = changedNodes(before, after).map(({ id }) => id);
  const affected = withDescendants(after.nodes, changed);
  return [...after.nodes.values()].filter(({ id }) => affected.has(id));
}
