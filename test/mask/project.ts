import { join } from 'node:path';
import { SIDES } from '../../src/model/sides.ts';
import { manifestJson, model } from '../dbt/manifests.ts';
import { scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';
import { markedRows } from '../support/markers.ts';

export const configWith = (defaults = '') => `version: 1
environments:
  local:
    old: { type: files, path: old }
    new: { type: files, path: new }
dbt: { manifest: manifest.json }
defaults: { ${defaults} }
tables:
  marked: { composite_key: [code, id], date_col: day }
  refused: { composite_key: [id], columns: { note: { sql: { new: "note::INTEGER::VARCHAR" } } } }
  stopped: { composite_key: [id], where: "note::INTEGER > 0" }
`;

/** The marked table, built from two on which the engine fails with a marker in its message. */
export async function markedProject() {
  const cwd = scratch({
    'driftscope.yml': configWith(),
    'manifest.json': manifestJson([model('refused'), model('stopped'), model('marked', ['refused', 'stopped'])]),
  });
  for (const side of SIDES) {
    await writeParquet(join(cwd, side, 'marked.parquet'), markedRows(side));
    for (const name of ['refused', 'stopped'])
      await writeParquet(join(cwd, side, `${name}.parquet`), "SELECT 1 AS id, 'zqnote' AS note");
  }
  return cwd;
}
