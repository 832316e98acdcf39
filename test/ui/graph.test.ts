// The graph's layout and drawing, checked by reading the drawn cells as a person would.
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { draw, type Looks } from '../../src/ui/graph/draw.ts';
import { type GraphNode, type Layout, layOut } from '../../src/ui/graph/layout.ts';
import { beyond, neighbour, viewAround } from '../../src/ui/graph/moves.ts';
import { randomFrom } from '../support/property/random.ts';
import { HOSTILE_TEXTS } from '../support/results.ts';

const graphOf = (parents: Record<string, string[]>): GraphNode[] =>
  Object.entries(parents).map(([id, ids]) => ({ id, parents: ids, width: 7, height: 1 }));

const plain: Looks = { node: ({ id, width }) => ({ lines: [{ text: id.padEnd(width, '.') }] }), edge: () => ({}) };

const cellsOf = (layout: Layout, looks: Looks, view = { x: 0, y: 0, width: layout.width, height: layout.height }) =>
  draw(layout, looks, view).map((line) => line.map(({ text }) => text));

const picture = (cells: string[][]) => cells.map((line) => line.join('').trimEnd()).join('\n');

/** Every node but the last feeds some later ones. */
function randomGraph(seed: number, size: number, height: number): GraphNode[] {
  const random = randomFrom(seed);
  const reach = 1 + random.below(size);
  const nodes = Array.from({ length: size }, (_, index) => ({
    id: `n${index}`,
    parents: [] as string[],
    width: 4 + random.below(20),
    height,
  }));
  for (const [index, { id }] of nodes.slice(0, -1).entries()) {
    const children = Array.from({ length: random.pick([1, 1, 1, 2, 2, 3, 9]) }, () => index + 1 + random.below(reach));
    for (const child of new Set(children.map((each) => Math.min(each, size - 1)))) nodes[child].parents.push(id);
  }
  return nodes;
}

const ARMS = {
  up: { light: '│└┕┘┙├┝┟┢┤┥┧┪┴┵┶┷┼┽┾┿╁╅╆╈', heavy: '┃┖┗┚┛┞┠┡┣┦┨┩┫┸┹┺┻╀╂╃╄╇╉╊╋' },
  down: { light: '│┌┍┐┑├┝┞┡┤┥┦┩┬┭┮┯┼┽┾┿╀╃╄╇', heavy: '┃┎┏┒┓┟┠┢┣┧┨┪┫┰┱┲┳╁╂╅╆╈╉╊╋' },
  left: { light: '─┐┒┘┚┤┦┧┨┬┮┰┲┴┶┸┺┼┾╀╁╂╄╆╊', heavy: '━┑┓┙┛┥┩┪┫┭┯┱┳┵┷┹┻┽┿╃╅╇╈╉╋' },
  right: { light: '─┌┎└┖├┞┟┠┬┭┰┱┴┵┸┹┼┽╀╁╂╃╅╉', heavy: '━┍┏┕┗┝┡┢┣┮┯┲┳┶┷┺┻┾┿╄╆╇╈╊╋' },
};
const WAYS = [
  ['up', 'down', 0, -1],
  ['down', 'up', 0, 1],
  ['left', 'right', -1, 0],
  ['right', 'left', 1, 0],
] as const;
type Way = (typeof WAYS)[number];

/** All that the lines from a node's arrow lead to. */
function follow(cells: string[][], { nodes }: Layout, id: string, weights: ('light' | 'heavy')[]) {
  const has = (glyph: string, arm: keyof typeof ARMS) => weights.some((weight) => ARMS[arm][weight].includes(glyph));
  const node = nodes.find((each) => each.id === id);
  const arrows = weights.includes('light') ? '▼▽' : '▼';
  const above = cells[node.y - 1]?.slice(node.x, node.x + node.width) ?? [];
  const steps = above.flatMap((glyph, x) =>
    arrows.includes(glyph) ? { x: node.x + x, y: node.y - 1, way: WAYS[0] as Way } : [],
  );
  const seen = new Set<string>();
  const ends: string[] = [];
  for (const { way, ...from } of steps) {
    const [, back, dx, dy] = way;
    const [x, y] = [from.x + dx, from.y + dy];
    const glyph = cells[y]?.[x] ?? ' ';
    const met = nodes.find((at) => x >= at.x && x < at.x + at.width && y >= at.y && y < at.y + at.height);
    if (met) ends.push(dy < 0 ? met.id : `into ${met.id}`);
    else if (dx !== 0 && '│┃'.includes(glyph)) steps.push({ x, y, way });
    else if (!has(glyph, back) || seen.has(`${x},${y}`)) ends.push(`broken at ${x},${y}`);
    else {
      seen.add(`${x},${y}`);
      for (const next of WAYS) if (next[0] !== back && has(glyph, next[0])) steps.push({ x, y, way: next });
    }
  }
  return ends.sort();
}

test('a table that feeds two others is one node with two edges, and an edge may skip a layer', () => {
  const layout = layOut(graphOf({ a: [], b: ['a'], c: ['a'], d: ['b', 'c'], e: ['d', 'a'] }));
  expect(`\n${picture(cellsOf(layout, plain))}`).toMatchInlineSnapshot(`
    "
        a.........
       ┌───┘ │ └─────┐
       │    ┌┘       │
       │    ▽        ▽
       │ b......  c......
       │    ├────────┘
       │    ▽
       │ d......
       ├────┘
       ▽
    e......"
  `);
});

test.each([
  { graphs: 300, most: 25 },
  { graphs: 2, most: 300 },
])(
  'in $graphs random graphs of up to $most nodes, the lines lead to the parents and nowhere else',
  ({ graphs, most }) => {
    const isHeavy = (from: string, to: string) => (Number(from.slice(1)) + Number(to.slice(1))) % 3 === 0;
    for (let seed = 1; seed <= graphs; seed++) {
      const framed = seed % 2 === 0;
      const graph = randomGraph(seed, most - (seed % most), framed ? 3 : 1);
      const layout = layOut(graph);
      const cells = cellsOf(layout, {
        node: (node) => ({
          lines: [{ text: '#'.repeat(node.width - (framed ? 2 : 0)) }],
          frame: framed ? {} : undefined,
        }),
        edge: ({ from, to }) => ({ heavy: isHeavy(from, to) }),
      });
      for (const { id, parents } of graph) {
        const heavy = parents.filter((parent) => isHeavy(parent, id));
        expect(follow(cells, layout, id, ['light', 'heavy']), `seed ${seed}, ${id}`).toEqual(parents.toSorted());
        expect(follow(cells, layout, id, ['heavy']), `seed ${seed}, heavy to ${id}`).toEqual(heavy.sort());
      }
      const labelCells = layout.nodes.reduce((sum, { width }) => sum + width - (framed ? 2 : 0), 0);
      expect(cells.flat().filter((cell) => cell === '#').length, `seed ${seed}, overlap`).toBe(labelCells);
    }
  },
);

test('the view around a node holds it, and is that part of the whole drawing', () => {
  const layout = layOut(randomGraph(7, 60, 1));
  const whole = cellsOf(layout, plain);
  const hints = new Set<string>();
  for (const node of layout.nodes) {
    const view = viewAround(layout, node, { width: 40, height: 9 });
    const part = whole.slice(view.y, view.y + 9).map((line) => line.slice(view.x, view.x + 40));
    expect(cellsOf(layout, plain, view)).toEqual(part);
    expect(picture(part)).toContain(node.id.padEnd(node.width, '.'));
    hints.add(beyond(layout, view));
  }
  expect(hints).toContain('←↑↓→');
  expect(beyond(layout, viewAround(layout, layout.nodes[0], { width: 9999, height: 9999 }))).toBe('');
});

test.each([...HOSTILE_TEXTS, '注文明細の月次集計テーブル', '👩‍👩‍👧 e\u0301'])(
  'the name %j keeps every line as wide as the view, wherever that cuts it',
  (text) => {
    const layout = layOut([{ id: 'a', parents: [], width: 16, height: 3 }]);
    const looks: Looks = { ...plain, node: () => ({ lines: [{ text }], frame: {} }) };
    for (let x = 0; x < 10; x++) {
      for (const line of cellsOf(layout, looks, { x, y: 0, width: 7, height: 3 })) {
        expect(stringWidth(line.join(''))).toBe(7);
        expect(line.join('')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
      }
    }
  },
);

test('up and down follow an edge, and the arrows reach every node', () => {
  const small = layOut(graphOf({ a: [], b: [], c: [], d: ['a', 'b'], e: ['c'], f: ['d', 'e'] }));
  const from = (id: string, way) =>
    neighbour(
      small,
      small.nodes.find((node) => node.id === id),
      way,
    )?.id;
  expect([from('b', 'down'), from('e', 'up'), from('b', 'right'), from('a', 'left')]).toEqual([
    'd',
    'c',
    'c',
    undefined,
  ]);

  for (let seed = 1; seed <= 30; seed++) {
    const layout = layOut(randomGraph(seed, 40, 1));
    const reached = new Set([layout.nodes.at(-1)]);
    for (const node of reached) for (const [way] of WAYS) reached.add(neighbour(layout, node, way) ?? node);
    expect(reached.size, `seed ${seed}`).toBe(40);
  }
});
