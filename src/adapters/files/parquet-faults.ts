// Tells a valid Parquet file that DuckDB cannot read from a damaged one.
import { Problem } from '../../model/errors.ts';
import { ENCRYPTED } from '../local/formats.ts';
import { badFile, shown, unusableFile } from '../local/paths.ts';
import type { Run } from '../local/session.ts';
import { fileList } from '../local/sql.ts';
import type { TableFiles } from './opened-table.ts';

const UNSUPPORTED = /^Not implemented|unsupported|not (yet |currently )?supported|only supported/i;

const cannotRead = (feature: string) => `uses a Parquet feature that driftscope cannot read: ${feature}.`;

/** Why a file's schema could not be read. */
export function footerProblem(file: string, failure: Problem): Problem {
  const { message } = failure;
  const problem = (complaint: string) => badFile(file, complaint, failure);
  if (/is encrypted/.test(message)) return unusableFile(file, ENCRYPTED);
  if (message.includes('MAP_KEY_VALUE requires two children')) {
    return unusableFile(file, `${cannotRead('a map that has keys and no values')} Export that column as an array.`);
  }
  if (UNSUPPORTED.test(message)) return problem(cannotRead(message));
  // A footer that decodes, and that DuckDB then rejects, may well be valid.
  const isDamage =
    /TProtocol|thrift|footer|magic bytes|corrupt|too small|don't know what type|variable-length int/i.test(message);
  return problem(`${isDamage ? 'is a damaged Parquet file' : 'cannot be read as Parquet'}: ${message}`);
}

/** Why a statement could not read some column, if that is an encoding. The other columns can still be compared. */
export async function encodingProblem(
  { root, files }: TableFiles,
  failure: Problem,
  run: Run,
): Promise<Problem | undefined> {
  if (!/encoding|codec/i.test(failure.message) || !UNSUPPORTED.test(failure.message)) return undefined;
  const [[file, columns] = []] =
    await run(`SELECT file_name, string_agg(DISTINCT path_in_schema, ', ' ORDER BY path_in_schema)
    FROM parquet_metadata(${fileList(files)}) WHERE type = 'FIXED_LEN_BYTE_ARRAY' AND encodings LIKE '%BYTE_STREAM_SPLIT%'
    GROUP BY 1 ORDER BY 1 LIMIT 1`);
  if (!file) return new Problem('query', `${shown(root)} ${cannotRead(failure.message)}`, { cause: failure });
  const feature = `the BYTE_STREAM_SPLIT encoding of fixed-length values, in ${columns}`;
  const complaint = `${cannotRead(feature)} Write it with another encoding, or leave that out with --ignore.`;
  return new Problem('query', `${shown(file)} ${complaint}`, { cause: failure, withoutValues: `A file ${complaint}` });
}
