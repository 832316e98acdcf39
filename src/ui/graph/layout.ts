// Puts a graph on a grid of cells, parents above their children.
//
// Each node has a trunk: a column that runs straight up from it, and that nothing else uses. An edge leaves its parent
// at a port of its own, turns once and joins its child's trunk. So lines merge only where they lead to the same node.
import type { Size } from '../terminal/terminal.ts';

export type GraphNode = Size & { readonly id: string; readonly parents: readonly string[] };

export type PlacedNode = GraphNode & { readonly x: number; readonly y: number };

/** Down the column `port` from the line `top` to `turn`, across to the column `trunk`, and down to its arrow at `end`. */
export type Edge = {
  readonly from: string;
  readonly to: string;
  readonly port: number;
  readonly trunk: number;
  readonly top: number;
  readonly turn: number;
  readonly end: number;
};

export type Layout = Size & {
  /** In reading order. */
  readonly nodes: readonly PlacedNode[];
  readonly edges: readonly Edge[];
};

/** A node before its line is known. */
type Column = GraphNode & { readonly x: number };
type Link = Pick<Edge, 'from' | 'to' | 'port' | 'trunk'>;

const NODE_GAP = 2;
/** Leaves a port room to step aside for a trunk. */
const PORT_STEP = 2;
const PORT_MARGIN = 2;

export const middleOf = ({ x, width }: Pick<Column, 'x' | 'width'>) => x + (width >> 1);
export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));
const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** Where things start if they keep their order, do not overlap, and are as near as they can be to where they want. */
function spread(things: readonly { readonly wanted: number; readonly width: number }[]): number[] {
  const offsets: number[] = [];
  // Things that touch move as a block, by the mean of the shifts that they want.
  const blocks: number[][] = [];
  let offset = 0;
  for (const { wanted, width } of things) {
    let block = [wanted - offset];
    for (let last = blocks.at(-1); last && mean(last) > mean(block); last = blocks.at(-1)) {
      block = [...last, ...block];
      blocks.pop();
    }
    blocks.push(block);
    offsets.push(offset);
    offset += width;
  }
  const shifts = blocks.flatMap((block) => Array<number>(block.length).fill(Math.round(mean(block))));
  return shifts.map((shift, index) => shift + (offsets[index] ?? 0));
}

/** From the bottom up. A node lies just above the highest of its children. */
function layersOf(nodes: readonly GraphNode[]): GraphNode[][] {
  const levels = new Map<string, number>();
  const layers: GraphNode[][] = [];
  for (const node of nodes.toReversed()) {
    const level = levels.get(node.id) ?? 0;
    layers[level] = [node, ...(layers[level] ?? [])];
    for (const parent of node.parents) levels.set(parent, Math.max(level + 1, levels.get(parent) ?? 0));
  }
  return layers;
}

/** Each node as near to above its children as it can be, clear of the trunks that are `passing` through its layer. */
function placeLayer(layer: readonly GraphNode[], below: readonly Column[], passing: readonly number[]): Column[] {
  const wishes = layer
    .map((node) => {
      const children = below.filter(({ parents }) => parents.includes(node.id));
      const width = Math.max(node.width, children.length * PORT_STEP + PORT_MARGIN * 2);
      return { node: { ...node, width }, middle: mean(children.map(middleOf)) };
    })
    .sort((a, b) => a.middle - b.middle);
  const starts = spread(
    wishes.map(({ node, middle }) => ({ wanted: middle - (node.width >> 1), width: node.width + NODE_GAP })),
  );
  let free = Number.NEGATIVE_INFINITY;
  return wishes.map(({ node }, index) => {
    const wanted = Math.max(free, starts[index] ?? 0);
    const [x = wanted] = [wanted, ...passing.flatMap((trunk) => [trunk - 1 - node.width, trunk + 2])]
      .filter((left) => left >= free && passing.every((trunk) => trunk < left - 1 || trunk > left + node.width))
      .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted) || Math.abs(a) - Math.abs(b));
    free = x + node.width + NODE_GAP;
    return { ...node, x };
  });
}

/** A port for each of its children among `below`, on no trunk but that child's. */
function linksFrom(node: Column, below: readonly Column[]): Link[] {
  const [first, last] = [node.x + PORT_MARGIN, node.x + node.width - PORT_MARGIN - 1];
  const trunks = below.map(middleOf);
  const links = below
    .filter(({ parents }) => parents.includes(node.id))
    .map((child) => ({ from: node.id, to: child.id, trunk: middleOf(child) }))
    .sort((a, b) => a.trunk - b.trunk);
  const ports = spread(
    links.map(({ trunk }) => ({ wanted: trunk >= first && trunk <= last ? trunk : middleOf(node), width: PORT_STEP })),
  );
  return links.map((link, index) => {
    const port = clamp(ports[index] ?? 0, first + index * PORT_STEP, last - (links.length - 1 - index) * PORT_STEP);
    return { ...link, port: port !== link.trunk && trunks.includes(port) ? port + 1 : port };
  });
}

/** By child, which of the lines under a layer its links turn on. Links that go straight down need none. */
function tracksOf(links: readonly Link[]): Map<string, number> {
  const runs = new Map<string, { left: number; right: number; rank: number }>();
  for (const { to, port, trunk } of links.filter(({ port, trunk }) => port !== trunk)) {
    const { left = trunk, right = trunk } = runs.get(to) ?? {};
    // Of two runs in one direction, the one that ends further on goes higher, and then they need not cross.
    runs.set(to, { left: Math.min(left, port), right: Math.max(right, port), rank: port < trunk ? -trunk : trunk });
  }
  const taken: { to: string; left: number; right: number; track: number }[] = [];
  for (const [to, { left, right }] of [...runs].sort(([, a], [, b]) => a.rank - b.rank)) {
    const busy = taken.filter((other) => other.left <= right + 1 && left <= other.right + 1).map(({ track }) => track);
    let track = 0;
    while (busy.includes(track)) track++;
    taken.push({ to, left, right, track });
  }
  return new Map(taken.map(({ to, track }) => [to, track]));
}

/** `graph` has parents before their children. A node with many children is widened. */
export function layOut(graph: readonly GraphNode[]): Layout {
  const placed = new Set<string>();
  const waits = ({ parents }: Column) => parents.some((parent) => !placed.has(parent));
  const rows: { columns: Column[]; links: Link[] }[] = [];
  let below: Column[] = [];
  for (const layer of layersOf(graph)) {
    for (const { id } of layer) placed.add(id);
    const passing = below.filter(waits);
    const columns = placeLayer(layer, below, passing.map(middleOf));
    rows.unshift({ columns, links: columns.flatMap((column) => linksFrom(column, below)) });
    below = [...passing, ...columns.filter(waits)];
  }

  const left = Math.min(...rows.flatMap(({ columns }) => columns.map(({ x }) => x)));
  const nodes = new Map<string, PlacedNode>();
  const turned: Omit<Edge, 'end'>[] = [];
  let y = 0;
  for (const { columns, links } of rows) {
    for (const column of columns) nodes.set(column.id, { ...column, x: column.x - left, y });
    const top = y + Math.max(...columns.map(({ height }) => height));
    const tracks = tracksOf(links);
    for (const { from, to, port, trunk } of links) {
      turned.push({ from, to, port: port - left, trunk: trunk - left, top, turn: top + (tracks.get(to) ?? 0) });
    }
    // The arrows have a line of their own, under the tracks.
    y = top + new Set(tracks.values()).size + 1;
  }
  return {
    nodes: [...nodes.values()],
    edges: turned.map((edge) => ({ ...edge, end: (nodes.get(edge.to)?.y ?? 0) - 1 })),
    width: Math.max(0, ...[...nodes.values()].map(({ x, width }) => x + width)),
    height: Math.max(0, y - 1),
  };
}
