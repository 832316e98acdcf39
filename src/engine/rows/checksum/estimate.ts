import { type Both, both, SIDES } from '../../../model/sides.ts';
import { CELLS_PER_LEVEL, levelRange } from '../../../queries/cells.ts';
import type { ChecksumColumns, KeyedTable } from '../../../queries/scan.ts';
import { type CellLayout, cellChecksumsStatement } from '../../../queries/statements/checksums.ts';
import type { QuerySession } from '../../runner.ts';

/** How many keys differ, and where to look for them. */
export type Estimate = {
  readonly expected: number;
  /** About two standard errors below and above. */
  readonly least: number;
  readonly most: number;
  /** Cells that hold, or may hold, a differing key. */
  readonly dirty: readonly number[];
};

export type Estimates = {
  readonly keys: Estimate;
  readonly columns: readonly Estimate[];
  readonly keysPerLevel: Both<number[]>;
};

export function cellShare(cell: number, levels: number): number {
  const { from, to } = levelRange(cell, levels);
  return (to - from) / CELLS_PER_LEVEL;
}

export async function estimateDifferences(
  session: QuerySession,
  table: KeyedTable,
  layout: Both<CellLayout>,
  checked: readonly ChecksumColumns[],
): Promise<Estimates> {
  const answers = await session.askBoth((side) => cellChecksumsStatement(table, side, layout[side], checked));
  const { levels } = layout.old;
  const width = 2 + checked.length;
  const cells = Array.from({ length: levels * CELLS_PER_LEVEL }, (_, cell) => cell);

  const gaps = new Float64Array(cells.length * width);
  const keysPerLevel = both(() => Array<number>(levels).fill(0));
  for (const side of SIDES) {
    for (const numbers of answers[side]) {
      for (let at = 0; at < numbers.length; at += width + 1) {
        const start = (numbers[at] as number) * width;
        (keysPerLevel[side][Math.floor((numbers[at] as number) / CELLS_PER_LEVEL)] as number) += numbers[
          at + 1
        ] as number;
        for (let field = 0; field < width; field++) {
          (gaps[start + field] as number) += (side === 'old' ? 1 : -1) * (numbers[at + 1 + field] as number);
        }
      }
    }
  }

  const keysDiffer = (cell: number) => gaps[cell * width] !== 0 || gaps[cell * width + 1] !== 0;
  // Where the keys differ, every checksum does, and says nothing about the shared rows.
  const telling = cells.filter((cell) => !keysDiffer(cell));
  return {
    keysPerLevel,
    keys: { ...estimate(cells, keysDiffer, levels), dirty: cells.filter(keysDiffer) },
    columns: checked.map((_, index) => {
      const differs = (cell: number) => gaps[cell * width + 2 + index] !== 0;
      return {
        ...estimate(telling, differs, levels),
        dirty: cells.filter((cell) => keysDiffer(cell) || differs(cell)),
      };
    }),
  };
}

/** The number of differing keys that makes this pattern of clean and dirty cells most likely. */
function estimate(cells: readonly number[], isDirty: (cell: number) => boolean, levels: number) {
  const perLevel = Array.from({ length: levels }, (_, level) => ({
    share: cellShare(level * CELLS_PER_LEVEL, levels),
    dirty: 0,
    clean: 0,
  }));
  for (const cell of cells) {
    const level = perLevel[Math.floor(cell / CELLS_PER_LEVEL)];
    if (level) level[isDirty(cell) ? 'dirty' : 'clean']++;
  }
  if (perLevel.every(({ dirty }) => dirty === 0)) return { expected: 0, least: 0, most: 0 };

  const total = (term: (level: (typeof perLevel)[number]) => number) =>
    perLevel.reduce((sum, level) => sum + term(level), 0);
  let [low, high] = [0.1, 1e11];
  while (high / low > 1.001) {
    const middle = Math.sqrt(low * high);
    const slope = total(({ share, dirty, clean }) => (dirty * share) / Math.expm1(middle * share) - clean * share);
    if (slope > 0) low = middle;
    else high = middle;
  }
  const information = total(
    ({ share, dirty, clean }) => ((dirty + clean) * (low * share) ** 2) / Math.expm1(low * share),
  );
  const spread = Math.exp(Math.min(2, 2 / Math.sqrt(information)));
  return { expected: low, least: low / spread, most: low * spread };
}
