import { createComparison } from '../comparison/comparison.ts';
import { messageOf } from '../model/errors.ts';
import { printable } from '../model/format.ts';
import { SIDES } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { Project } from '../project/project.ts';
import { EXIT, type ExitCode } from './exit.ts';
import type { OutputOptions } from './options.ts';
import { writeOutput } from './output.ts';
import { printableLines, say } from './terminal.ts';

/** Prints the statements that these tables would take if they agree. Only their schemas are read. */
export async function dryRun(
  { drivers }: Project,
  specs: readonly TableSpec[],
  options: OutputOptions,
  signal: AbortSignal,
): Promise<ExitCode> {
  const parts: string[] = [];
  let status: ExitCode = EXIT.ok;
  for (const spec of specs) {
    try {
      const statements = await createComparison(drivers, spec).dryRun(signal);
      for (const side of SIDES) {
        const heading = printable(`-- ${spec.name}, ${side} side (${drivers[side].label})`);
        parts.push(`${heading}\n${statements[side].map((sql) => `${sql};\n`).join('\n')}`);
      }
    } catch (error) {
      signal.throwIfAborted();
      say(`driftscope: ${spec.name}: ${messageOf(error)}`);
      status = EXIT.unfinished;
    }
  }
  const sql = parts.join('\n');
  // A column's name can hold control characters, which must reach a file as they are but not a terminal.
  if (sql) await writeOutput(process.stdout.isTTY && !options.output ? printableLines(sql) : sql, options);
  return status;
}
