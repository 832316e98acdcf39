// Results, on standard output or in the --output file.
import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { codeOf, fileProblem, replaceFile } from '../config/files.ts';
import { checkDestination, statOrNothing } from '../operations/destination.ts';
import type { Format, OutputOptions } from './options.ts';
import { clearProgress } from './terminal.ts';

const FORMAT_BY_EXTENSION: Record<string, Format> = { '.json': 'json', '.xml': 'junit', '.html': 'html' };

/** --format, else what the --output file's name implies, else Markdown. */
export function formatOf({ format, output = '' }: OutputOptions): Format {
  return format ?? FORMAT_BY_EXTENSION[extname(output).toLowerCase()] ?? 'md';
}

/** Call it before the work, so that a wrong --output costs no scan and overwrites none of `inputs`. */
export async function checkOutput({ output }: OutputOptions, inputs: readonly string[] = []): Promise<void> {
  if (output !== undefined) await checkDestination('--output', output, inputs);
}

/** A terminal cannot fold, so there the tags around a fold are only noise. */
function unfolded(markdown: string): string {
  return markdown.replace(/^<details><summary>(.*)<\/summary>$/gm, '$1:').replace(/\n^<\/details>\n/gm, '');
}

export async function writeOutput(text: string, { output, format }: OutputOptions = {}): Promise<void> {
  clearProgress();
  const whole = text.endsWith('\n') ? text : `${text}\n`;
  if (output !== undefined && !output.startsWith('/dev/') && (await statOrNothing(output))?.isFile() !== false) {
    return replaceFile(output, whole);
  }
  try {
    // A device or a named pipe cannot be replaced.
    if (output !== undefined) return await writeFile(output, whole, { flag: 'a' });
    const shown = process.stdout.isTTY && format === undefined ? unfolded(whole) : whole;
    await new Promise<void>((done, fail) => process.stdout.write(shown, (error) => (error ? fail(error) : done())));
  } catch (error) {
    if (codeOf(error) !== 'EPIPE') throw fileProblem('write', output ?? 'to standard output', error);
  }
}
