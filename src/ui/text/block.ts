import type { ReactNode } from 'react';
import type { Line } from './line.ts';

/** Several lines that a component draws. Figures with the same id look the same. */
export type Figure = { readonly id: string; readonly node: ReactNode; readonly height: number };

export type Block =
  | Line
  | { readonly selected: Line }
  /** `height` lines of a figure, after `skip` that have scrolled off the top. */
  | { readonly figure: Figure; readonly skip: number; readonly height: number };

export function figureBlock(figure: Figure): Block {
  return { figure, skip: 0, height: figure.height };
}

export function heightOf(blocks: readonly Block[]): number {
  return blocks.reduce((sum, block) => sum + ('figure' in block ? block.height : 1), 0);
}

/** The part of the blocks that lies in `height` lines from line `top`. */
export function windowOf(blocks: readonly Block[], top: number, height: number): Block[] {
  const shown: Block[] = [];
  let start = -top;
  for (const block of blocks) {
    if (start >= height) break;
    const end = start + heightOf([block]);
    if (end > 0 && 'figure' in block) {
      const hidden = Math.max(0, -start);
      shown.push({ ...block, skip: block.skip + hidden, height: Math.min(end, height) - start - hidden });
    } else if (end > 0) shown.push(block);
    start = end;
  }
  return shown;
}
