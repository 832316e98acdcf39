// Getting about in a laid-out graph.
import type { Size } from '../terminal/terminal.ts';
import type { View } from './draw.ts';
import { clamp, type Layout, middleOf, type PlacedNode } from './layout.ts';

export type Direction = 'up' | 'down' | 'left' | 'right';

/** Up and down follow an edge where there is one. Left and right stay in the layer. */
export function neighbour({ nodes }: Layout, from: PlacedNode, direction: Direction): PlacedNode | undefined {
  const lies: Record<Direction, (node: PlacedNode) => boolean> = {
    up: ({ y }) => y < from.y,
    down: ({ y }) => y > from.y,
    left: ({ x, y }) => y === from.y && x < from.x,
    right: ({ x, y }) => y === from.y && x > from.x,
  };
  const linked = ({ id, parents }: PlacedNode) => Number(from.parents.includes(id) || parents.includes(from.id));
  const lines = ({ y }: PlacedNode) => Math.abs(y - from.y);
  const columns = (node: PlacedNode) => Math.abs(middleOf(node) - middleOf(from));
  return nodes
    .filter(lies[direction])
    .sort((a, b) => linked(b) - linked(a) || lines(a) - lines(b) || columns(a) - columns(b))[0];
}

/** The whole graph, in the middle of its room, or else as much as fits around a node. */
export function viewAround(layout: Layout, at: PlacedNode | undefined, { width, height }: Size): View {
  const node = at ?? { x: 0, y: 0, width: 0, height: 0 };
  const spare = width - layout.width;
  return {
    x: spare >= 0 ? -(spare >> 1) : clamp(Math.min(node.x, middleOf(node) - (width >> 1)), 0, -spare),
    y: clamp(node.y - (Math.max(0, height - node.height) >> 1), 0, layout.height - height),
    width,
    height: Math.min(height, layout.height),
  };
}

/** An arrow for each side of the view that has more beyond it. */
export function beyond(layout: Layout, { x, y, width, height }: View): string {
  const sides = [x > 0 && '←', y > 0 && '↑', y + height < layout.height && '↓', x + width < layout.width && '→'];
  return sides.filter(Boolean).join('');
}
