import type { ReactNode } from 'react';
import type { Line } from './line.ts';

/** Something that a component draws. `skip` lines of it have scrolled off the top. */
export type Figure = { readonly node: ReactNode; readonly height: number; readonly skip?: number };

export type Block = Line | Figure | { readonly selected: Line };

export function heightOf(blocks: readonly Block[]): number {
  return blocks.reduce((sum, block) => sum + ('node' in block ? block.height : 1), 0);
}

/** The part of the blocks that lies in `height` lines from line `top`. */
export function windowOf(blocks: readonly Block[], top: number, height: number): Block[] {
  const shown: Block[] = [];
  let start = -top;
  for (const block of blocks) {
    if (start >= height) break;
    const end = start + heightOf([block]);
    if (end > 0 && 'node' in block) {
      const skip = Math.max(0, -start);
      shown.push({ ...block, skip: (block.skip ?? 0) + skip, height: Math.min(end, height) - start - skip });
    } else if (end > 0) shown.push(block);
    start = end;
  }
  return shown;
}
