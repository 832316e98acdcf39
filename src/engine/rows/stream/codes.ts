// Streams one character a row for each column, and finds the buckets of keys in which a row may differ.

import { allowedGaps } from '../../../model/allowed-gap.ts';
import { isProblem } from '../../../model/errors.ts';
import { changedMeanwhile } from '../../../model/halt.ts';
import { allowsGap } from '../../../model/rule.ts';
import { type Both, both, SIDES } from '../../../model/sides.ts';
import { PRIME } from '../../../queries/hashing.ts';
import { HASH_BITS } from '../../../queries/scan.ts';
import {
  type Bucket,
  CODE_BITS,
  type CodedColumn,
  codesStatement,
  SECOND_PRIME,
  weightAt,
} from '../../../queries/statements/codes.ts';
import type { KeySet } from '../../../queries/statements/value-pages.ts';
import { hasSteps, MOST_STEPS_APART } from '../../../queries/tolerance.ts';
import { mostRows } from '../../keys/key-summary.ts';
import { lowestFirst } from '../hashes.ts';
import { floorIn, type RowSearch, type Target } from '../search.ts';

const CODES = 2 ** CODE_BITS;
/** An engine that runs out of memory gets a page in halves, down to this part of it. */
const SMALLEST_PART = 1 / 16;

function bucketBits({ keys, session }: RowSearch): number {
  const rows = Math.max(mostRows(keys), 1);
  return Math.max(0, Math.round(Math.log2(rows / session.limits.bucketRows)));
}

/** Codes suit a value that may be off by a gap, and need the rows of most buckets to line up. */
export function codedColumn(search: RowSearch, { columns: [column], tradesIn }: Target): CodedColumn | undefined {
  const { shared, keys, session } = search;
  if (keys.held || tradesIn || !column || !allowsGap(column.rule)) return undefined;
  const surplus = shared.keysRepeat && keys.uneven ? keys.duplicates.old.surplus + keys.duplicates.new.surplus : 0;
  const largeKey = SIDES.some((side) => keys.duplicates[side].mostCopies > 10 * session.limits.bucketRows);
  if (shared.unlisted + surplus > 2 ** bucketBits(search) || largeKey) return undefined;
  const allowed = allowedGaps(column.rule, floorIn(search, column));
  return hasSteps(allowed) ? { column, rule: column.rule, allowed } : undefined;
}

/**
 * Two codes tell how far apart two steps are only if they are near. So the distances that the codes suggest must also
 * add up to the difference between the sides' checksums of the whole steps, which a larger jump would spoil.
 */
function provesAgreement(bucket: Both<Bucket | undefined>, column: number, columns: number): boolean {
  const { old, new: next } = bucket;
  if (!old || !next) return true;
  if (old.rows !== next.rows || old.keyChecksum !== next.keyChecksum) return false;
  let [weighted, plain] = [0, 0];
  for (let row = 0, at = column; row < old.rows; row++, at += columns) {
    const ahead = (next.codes.charCodeAt(at) - old.codes.charCodeAt(at) + CODES) % CODES;
    if (ahead === 0) continue;
    const distance = ahead < CODES / 2 ? ahead : ahead - CODES;
    if (!(Math.abs(distance) <= MOST_STEPS_APART)) return false;
    weighted = (weighted + distance * weightAt(row + 1)) % PRIME;
    plain += distance;
  }
  const gap = (figure: 'checksums' | 'sums') => (next[figure][column] as number) - (old[figure][column] as number);
  return (gap('checksums') - weighted) % PRIME === 0 && (gap('sums') - plain) % SECOND_PRIME === 0;
}

/** For each column, the keys outside which every shared row agrees. */
export async function streamCodes(search: RowSearch, columns: readonly CodedColumn[]): Promise<KeySet[]> {
  const { session, keys, shared } = search;
  const dropBits = HASH_BITS - bucketBits(search);
  const buckets = 2 ** bucketBits(search);
  const bytes = mostRows(keys) * columns.length;
  const perPage = Math.ceil(buckets / Math.ceil(bytes / session.limits.pageBytes));
  const open = columns.map((): string[] => []);
  const seen = { old: 0, new: 0 };

  for (let first = 0, size = perPage; first < buckets; ) {
    search.onProgress('codes', first / buckets);
    const last = Math.min(buckets, first + size);
    const range = { from: BigInt(first) << BigInt(dropBits), to: BigInt(last) << BigInt(dropBits) };
    const request = { columns, dropBits, range, keysRepeat: shared.keysRepeat };
    const page = await session
      .askBoth((side) => codesStatement(keys.table, side, { ...request, excluded: shared.layout[side].excluded }))
      .catch((error: unknown) => {
        if (!isProblem(error, 'too_wide') || size <= Math.max(1, perPage * SMALLEST_PART)) throw error;
      });
    if (!page) {
      size = Math.ceil(size / 2);
      continue;
    }
    for (const id of new Set([...page.old.keys(), ...page.new.keys()])) {
      const bucket = both((side) => page[side].get(id));
      for (const side of SIDES) seen[side] += bucket[side]?.rows ?? 0;
      for (const [index, ids] of open.entries()) if (!provesAgreement(bucket, index, columns.length)) ids.push(id);
      await session.pause();
    }
    first = last;
  }

  const lost = SIDES.some((side) => seen[side] < shared.matched - shared.readOutright.length);
  if (lost && !keys.estimated) throw changedMeanwhile();
  return open.map((ids) => ({ dropBits, ids: lowestFirst(ids) }));
}
