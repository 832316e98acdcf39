import { resolve } from 'node:path';
import { CONFIG_NAME } from '../config/find.ts';
import { resolveConnection } from '../config/resolve.ts';
import { type EnvironmentConfig, namedQuery } from '../config/schema.ts';
import { Problem } from '../model/errors.ts';
import { clip } from '../model/format.ts';
import type { TableResult } from '../model/result.ts';
import type { Side } from '../model/sides.ts';
import { chooseTables, compareChosen } from '../operations/compare.ts';
import { type OpenOptions, openPaths, openProject } from '../project/open.ts';
import { withProject } from './call.ts';
import { checked, compareOptions } from './options.ts';
import type { CompareOptions } from './types.ts';

const LONGEST_LIST = 200;
const QUERIES = 'query';

const wrong = (message: string) => new Problem('input', message);

/** A connection is read as if it stood in a config in the working folder. */
function resolved(side: Side, given: string | EnvironmentConfig[Side]) {
  if (typeof given === 'string') return given;
  return resolveConnection({ path: resolve(CONFIG_NAME), problem: (_, message) => wrong(message) }, [side], given);
}

export async function compare(options: CompareOptions): Promise<TableResult> {
  const { old, new: next, table, key, rows, ...rest } = checked(compareOptions, options);
  if (key && rest.composite_key) throw wrong('Give either key or composite_key, not both.');
  const clash = namedQuery(rest);
  if (clash) throw wrong(clash.message);

  function open(opening: OpenOptions) {
    if (old && next)
      return openPaths(resolved('old', old), resolved('new', next), { ...opening, nearestConfig: false });
    if (old || next || !table) throw wrong('compare needs both old and new, or only table for a configured one.');
    return openProject(opening);
  }

  return withProject({ ...rest, composite_key: key ?? rest.composite_key }, open, async (project, call) => {
    // Two queries need no table, only something to be called.
    const { query } = project.table(QUERIES).spec;
    const name = table ?? (query?.old && query.new ? QUERIES : undefined);
    const tables = await chooseTables(project, name === undefined ? undefined : [name], call.signal);
    if (tables.length > 1) {
      const names = clip(tables.map(({ spec }) => spec.name).join(', '), LONGEST_LIST);
      throw wrong(`The sides hold several tables. Choose one with table: ${names}.`);
    }
    const { report, rowsProblem } = await compareChosen(project, tables, { ...call, rows });
    const result = report.tables[0] as TableResult;
    // A result with an error already says that something is wrong, and why.
    if (rowsProblem && result.error === undefined) throw rowsProblem;
    if (rowsProblem) call.onEvent({ type: 'notice', message: rowsProblem.message });
    return result;
  });
}
