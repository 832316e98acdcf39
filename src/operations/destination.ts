// Checks on a file that is to be written, made before the work, so that a wrong path costs no scan.
import { access, constants, mkdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { settingsOfKind } from '../adapters/registry.ts';
import { fileProblem } from '../config/files.ts';
import { rowsFormatOf } from '../export/format.ts';
import { Problem } from '../model/errors.ts';
import type { Project } from '../project/project.ts';

/** The files and folders that a project reads. */
export function inputsOf({ configPath, manifestPath, connections }: Project): string[] {
  const paths = Object.values(connections).flatMap((connection) =>
    Object.entries(connection).flatMap(([name, value]) =>
      value && settingsOfKind(connection.type, 'path').includes(name) ? String(value) : [],
    ),
  );
  return [configPath, ...(manifestPath ? [manifestPath] : []), ...paths];
}

export const statOrNothing = (path: string) => stat(path).catch(() => undefined);

/** Where a path leads, whether or not it exists yet. */
async function placeOf(path: string): Promise<string> {
  const parent = dirname(resolve(path));
  return realpath(path).catch(async () => (parent === path ? path : join(await placeOf(parent), basename(path))));
}

/** Makes the file's folder if need be. `option` names it in messages. */
export async function checkDestination(option: string, path: string, inputs: readonly string[]): Promise<void> {
  const target = await statOrNothing(path);
  if (target?.isDirectory()) throw new Problem('input', `${option} ${path} is a folder. Name a file.`);
  for (const input of await Promise.all(inputs.map(statOrNothing))) {
    if (target && input?.dev === target.dev && input.ino === target.ino) {
      throw new Problem('input', `${option} ${path} would overwrite one of the inputs. Name another file.`);
    }
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    await access(target ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw fileProblem('write', path, error);
  }
}

/** `report` is the file that the report goes to, if any. */
export async function checkRowsFile(project: Project, path: string, report?: string): Promise<void> {
  const refusal = (reason: string) => new Problem('input', `--rows ${path} ${reason}`);
  if (!rowsFormatOf(path)) throw refusal('must end in .csv or .parquet.');
  const place = await placeOf(path);
  if (report !== undefined && place === (await placeOf(report))) throw refusal('is also --output. Name another file.');
  const inputs = inputsOf(project);
  // There it would replace a table or a part of one, or be taken for one next time.
  for (const input of inputs) {
    if ((await statOrNothing(input))?.isDirectory() && place.startsWith(join(await placeOf(input), sep))) {
      throw refusal('is inside a folder that is being compared. Name a file outside it.');
    }
  }
  await checkDestination('--rows', path, inputs);
  if ((await statOrNothing(path))?.isFile() === false) throw refusal('is not a regular file.');
  // Even an existing file is replaced from a temporary one beside it.
  await access(dirname(place), constants.W_OK | constants.X_OK).catch((error) => {
    throw fileProblem('write', path, error);
  });
}
