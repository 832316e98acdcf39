import { join } from 'node:path';
import { readManifest } from '../../src/dbt/manifest.ts';
import { scratch } from '../support/cli.ts';

const idOf = (name: string) => (name.includes('.') ? name : `model.shop.${name}`);

export function model(name: string, parents: string[] = [], fields = {}) {
  return {
    resource_type: 'model',
    name,
    alias: name,
    schema: 'analytics',
    package_name: 'shop',
    original_file_path: `models/${name}.sql`,
    raw_code: 'select 1',
    config: { materialized: 'table' },
    depends_on: { nodes: parents.map(idOf) },
    ...fields,
  };
}

export function snapshot(name: string, config = {}) {
  return model(name, [], {
    resource_type: 'snapshot',
    config: { materialized: 'snapshot', unique_key: 'id', ...config },
  });
}

export function source(name: string, fields = {}) {
  return { resource_type: 'source', name, identifier: name, schema: 'raw', ...fields };
}

let tests = 0;
export function dbtTest(on: string, kind: string, kwargs: object, fields = {}) {
  const name = `${kind}_${tests++}`;
  return { resource_type: 'test', name, attached_node: idOf(on), test_metadata: { name: kind, kwargs }, ...fields };
}

export function manifestJson(all, { adapter = 'databricks', macros = {} } = {}) {
  const byId = (nodes) => Object.fromEntries(nodes.map((node) => [`${node.resource_type}.shop.${node.name}`, node]));
  return JSON.stringify({
    metadata: { project_name: 'shop', adapter_type: adapter },
    nodes: byId(all.filter((node) => node.resource_type !== 'source')),
    sources: byId(all.filter((node) => node.resource_type === 'source')),
    macros,
  });
}

/** Writes a dbt project with these nodes and `files`, and reads its manifest back. */
export function manifestOf(nodes, { files = {}, ...options } = {}) {
  const folder = scratch({ 'target/manifest.json': manifestJson(nodes, options), ...files });
  return readManifest(join(folder, 'target/manifest.json'));
}
