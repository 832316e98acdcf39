import { changedMeanwhile } from '../../../model/halt.ts';
import { type Both, both, SIDES } from '../../../model/sides.ts';
import type { KeyedTable } from '../../../queries/scan.ts';
import { type CellLayout, type SketchRequest, sketchStatement } from '../../../queries/statements/checksums.ts';
import type { QuerySession } from '../../runner.ts';
import { decodeSketch } from './decode-sketch.ts';
import { cellShare } from './estimate.ts';

type SketchSearch = {
  readonly checked: SketchRequest['checked'];
  /** Covers the lowest hashes, up to this share of the range. */
  readonly share: number;
  /** Entries that differ at most: one for a key on one side, two for a key whose digests differ. */
  readonly entries: number;
  readonly dirtyCells: readonly number[];
};

/** Decoding needs 1.23 slots an entry, and more in a small sketch. */
const SLOTS_PER_ENTRY = 1.3;
const SPARE_SLOTS = 100;
const ATTEMPTS = 5;

/** The key hashes of the entries that each side alone has, lowest first. */
export async function listBySketch(
  session: QuerySession,
  table: KeyedTable,
  layout: Both<CellLayout>,
  { checked, share, entries, dirtyCells }: SketchSearch,
): Promise<Both<BigInt64Array>> {
  const dirtyShare = dirtyCells.reduce((sum, cell) => sum + cellShare(cell, layout.old.levels), 0);
  const cells = dirtyShare < 0.7 * share ? dirtyCells : undefined;
  const slices = Math.max(1, Math.ceil(entries / session.limits.sketchKeys));

  async function readSlice(slice: number): Promise<Both<BigInt64Array>> {
    const range = { from: (share * slice) / slices, to: (share * (slice + 1)) / slices };
    let slots = Math.ceil((SLOTS_PER_ENTRY * entries) / slices / 3) + SPARE_SLOTS;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++, slots = 3 * slots + 1) {
      const request = { checked, range, cells, slots };
      const found = decodeSketch(
        await session.askBoth((side) => sketchStatement(table, side, layout[side], request)),
        slots,
      );
      if (found) return both((side) => BigInt64Array.from(found[side]).sort());
      if (slots > 2 * session.limits.sketchKeys + SPARE_SLOTS * 30) break;
    }
    // Far more differs than was estimated.
    throw changedMeanwhile();
  }

  const parts: Both<BigInt64Array>[] = [];
  for (let slice = 0; slice < slices; slice++) parts.push(await readSlice(slice));
  const whole = both((side) => new BigInt64Array(parts.reduce((sum, part) => sum + part[side].length, 0)));
  for (const side of SIDES) {
    let offset = 0;
    for (const part of parts) {
      whole[side].set(part[side], offset);
      offset += part[side].length;
    }
  }
  return whole;
}
