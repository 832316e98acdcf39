// Where to put an editor's cursor.
import { isProblem } from '../model/errors.ts';
import { sameName } from '../model/names.ts';
import { readConfigText, sourceText } from './load.ts';
import { ProblemAtLine, Source } from './source.ts';

const isMapping = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Only the YAML is read, so a wrong setting does not keep a table from being found. */
export async function lineOfTable(path: string, table: string): Promise<number | undefined> {
  try {
    const text = await readConfigText(path);
    if (text === undefined) return undefined;
    const source = new Source(path, sourceText(text));
    const tables = isMapping(source.value) ? source.value.tables : undefined;
    if (tables === undefined) return 1;
    const written = Object.keys(isMapping(tables) ? tables : {}).find((name) => sameName(name, table));
    return source.lineAt(source.offsetOf(['tables', written ?? table]));
  } catch (error) {
    if (!isProblem(error, 'input')) throw error;
    return error instanceof ProblemAtLine ? error.line : 1;
  }
}
