import { Box, renderToString } from 'ink';
import type { ReactNode } from 'react';
import type { Block } from '../text/block.ts';
import { clipLine, fit } from '../text/line.ts';
import { Row } from './row.tsx';

/** Something for Ink to draw, and which of its lines are on screen. Pieces with the same id look the same. */
type Piece = {
  readonly id: string;
  readonly node: ReactNode;
  readonly height: number;
  readonly shown?: readonly [from: number, to: number];
};

function pieceOf(block: Block, width: number): Piece {
  if ('figure' in block) return { ...block.figure, shown: [block.skip, block.skip + block.height] };
  const selected = 'selected' in block;
  const spans = clipLine(selected ? fit(block.selected, width) : block, width);
  return { id: JSON.stringify([selected, spans]), height: 1, node: <Row spans={spans} selected={selected} /> };
}

/**
 * Draws frames with Ink, asking it only for what the last frame did not have. Ink's time grows with the cells it draws,
 * and a whole large terminal would use up most of the time that a key press may take.
 */
export class Renderer {
  #width = 0;
  #drawn = new Map<string, readonly string[]>();

  lines(blocks: readonly Block[], width: number): string[] {
    const earlier = width === this.#width ? this.#drawn : undefined;
    const pieces = blocks.map((block) => pieceOf(block, width));
    const fresh = [...new Map(pieces.map((piece) => [piece.id, piece])).values()].filter(({ id }) => !earlier?.has(id));
    const output = fresh.length > 0 ? renderToString(<Stack pieces={fresh} />, { columns: width }).split('\n') : [];
    const drawn = new Map(fresh.map(({ id, height }) => [id, output.splice(0, height)]));
    this.#width = width;
    this.#drawn = new Map(pieces.map(({ id }) => [id, drawn.get(id) ?? earlier?.get(id) ?? []]));
    return pieces.flatMap(({ id, shown = [] }) => this.#drawn.get(id)?.slice(...shown) ?? []);
  }
}

function Stack({ pieces }: { readonly pieces: readonly Piece[] }) {
  return (
    <Box flexDirection="column">
      {pieces.map(({ id, node, height }) => (
        <Box key={id} height={height} flexShrink={0}>
          {node}
        </Box>
      ))}
    </Box>
  );
}
