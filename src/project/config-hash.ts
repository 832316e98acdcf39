import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { LoadedConfig } from '../config/load.ts';

const BYTE_ORDER_MARK = '\uFEFF';

function startsWithMark(path: string): boolean {
  try {
    return readFileSync(path, 'utf8').startsWith(BYTE_ORDER_MARK);
  } catch {
    return false;
  }
}

/** What `sha256sum` gave for the file when it was loaded. Loading drops a byte-order mark, which that would count. */
export function configHash({ path, source }: LoadedConfig): string {
  return createHash('sha256')
    .update(startsWithMark(path) ? BYTE_ORDER_MARK : '')
    .update(source.text)
    .digest('hex');
}
