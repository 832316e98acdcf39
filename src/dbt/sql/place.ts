// From a place in a model's compiled SQL to the line of its file.
import { diffArrays } from 'diff';
import type { SqlPlace } from '../../model/trace.ts';
import { sqlSourceOf } from '../hazards/sources.ts';
import type { Manifest } from '../manifest.ts';
import type { ModelStep } from './project-sql.ts';
import type { Span } from './references.ts';

const linesOf = (sql: string) => sql.split('\n').map((line) => line.trim());
const wordsIn = (line: string): string[] => line.match(/\w+/g) ?? [];

/** Both are counted from 0. Where Jinja changed the line, it is the likest of the lines that Jinja replaced. */
function writtenLine(written: readonly string[], compiled: readonly string[], line: number, code: string): number {
  // Blank lines match anywhere, and dbt leaves many.
  const changes = diffArrays([...written], [...compiled], { comparator: (a, b) => a === b && a !== '' });
  let [unmatched, inWritten, inCompiled] = [0, 0, 0];
  for (const { added, removed, count } of changes) {
    const reached = !removed && line < inCompiled + count;
    if (reached && !added) return inWritten + line - inCompiled;
    if (reached) break;
    if (!added) inWritten += count;
    if (!removed) inCompiled += count;
    if (!added && !removed) unmatched = inWritten;
  }
  const words = wordsIn(`${compiled[line]} ${code}`);
  const likeness = (text: string) =>
    wordsIn(text).filter((word) => words.includes(word)).length + Number(text.includes('{{')) / 2;
  const scores = written.slice(unmatched, inWritten).map(likeness);
  return unmatched + Math.max(0, scores.indexOf(Math.max(...scores)));
}

/** `within` is the line of the span that is meant, counted from 1. */
export function placeOf({ node, sql }: ModelStep, { start, end }: Span, manifest: Manifest, within = 1): SqlPlace {
  const before = sql.slice(0, start).split('\n');
  const indent = new RegExp(`\\n[ \\t]{0,${/^\s*/.exec(before.at(-1) ?? '')?.[0].length}}`, 'g');
  const code = sql.slice(start, end).replace(indent, '\n');
  const inCompiled = before.length + within - 1;
  const source = sqlSourceOf(node.raw, node.raw.raw_code ?? node.raw.raw_sql, manifest);
  if (!source?.sql) return { file: node.file ?? node.name, line: inCompiled, code };
  const line = source.firstLine + writtenLine(linesOf(source.sql), linesOf(sql), inCompiled - 1, code);
  return { file: source.file, line, code };
}
