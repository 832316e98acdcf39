import { isProblem } from '../../../model/errors.ts';
import { type Both, onBoth, otherSide, SIDES, type Side } from '../../../model/sides.ts';
import { formatOf } from '../../local/formats.ts';
import type { Connection } from '../../registry.ts';
import { readLayout } from '../layout.ts';
import { partsOf } from '../parts.ts';
import type { FilesConnection } from '../settings.ts';
import { firstLineOf, readHeader } from './csv-header.ts';
import type { FirstLine } from './first-line.ts';
import { isJson, peek } from './text-file.ts';

/** The comparison itself reports what cannot be read. */
function passOver(error: unknown): FirstLine[] {
  if (!isProblem(error, 'input')) throw error;
  return [];
}

async function firstLineOfTable(root: string, connection: FilesConnection): Promise<FirstLine[]> {
  const path = partsOf(root).files.find((file) => ['text', 'gzip'].includes(formatOf(file)));
  const file = path && (await peek(path, connection.encoding));
  return file && !isJson(file) ? [firstLineOf(readHeader(file, { ...connection, header: undefined }))] : [];
}

/** One for each CSV table. */
async function firstLines(connection: Connection): Promise<FirstLine[]> {
  if (connection.type !== 'files') return [];
  const layout = readLayout(connection.path);
  const lines: FirstLine[] = [];
  for (const { path } of layout.kind === 'folder' ? layout.tables : [connection]) {
    lines.push(...(await firstLineOfTable(path, connection).catch(passOver)));
  }
  return lines;
}

/** Of two sides of CSV, the one that plainly has headers when the other does not. `--no-header` is not about that one. */
export async function headedSide(connections: Both<Connection>): Promise<Side | undefined> {
  const lines = await onBoth((side) => firstLines(connections[side]).catch(passOver));
  const isHeaded = (side: Side) => lines[side].includes('names') && !lines[side].includes('data');
  return SIDES.find((side) => isHeaded(side) && lines[otherSide(side)].includes('data'));
}
