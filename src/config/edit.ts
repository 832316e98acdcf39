import { isDeepStrictEqual } from 'node:util';
import { isProblem, Problem } from '../model/errors.ts';
import { parseConfig } from './load.ts';
import { rewrite } from './rewrite.ts';
import type { Config } from './schema.ts';
import { Source } from './source.ts';
import { blockLines } from './yaml-text.ts';

/** The text of a new driftscope.yml. Throws a `Problem` if `config` is not valid. */
export function newConfigText(path: string, config: Config): string {
  const text = `${blockLines(config, 2).join('\n')}\n`;
  parseConfig(path, text);
  return text;
}

/** `text` with what `edit` adds or changes in the config it is given, and every other byte as it was. */
export function editConfigText(path: string, text: string, edit: (config: Config) => void): string {
  const { source } = parseConfig(path, text);
  // Through JSON, so that settings shared by an alias become separate copies.
  const draft = JSON.parse(JSON.stringify(source.value)) as Config;
  edit(draft);
  const wanted: unknown = JSON.parse(JSON.stringify(draft));
  const edited = rewrite(source, wanted);
  if (!readsAs(path, edited, wanted)) {
    throw new Problem('input', `${path} cannot take this change without others changing too. Make it in an editor.`);
  }
  parseConfig(path, edited);
  return text.startsWith('\uFEFF') ? `\uFEFF${edited}` : edited;
}

function readsAs(path: string, text: string, wanted: unknown): boolean {
  try {
    return isDeepStrictEqual(new Source(path, text).value, wanted);
  } catch (error) {
    if (isProblem(error, 'input')) return false;
    throw error;
  }
}
