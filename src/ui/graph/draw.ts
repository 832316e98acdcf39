// The cells of a laid-out graph. Only those in view are worked out, so a frame costs little however large the graph is.
import type { Size } from '../terminal/terminal.ts';
import type { Glyph } from '../text/bars.ts';
import { fitted, widthOf } from '../text/width.ts';
import type { Tone } from '../theme.ts';
import type { Edge, Layout, PlacedNode } from './layout.ts';

export type View = Size & { readonly x: number; readonly y: number };

export type Stroke = { readonly tone?: Tone; readonly heavy?: boolean };

export type Looks = {
  /** A node's lines of text, and the stroke of a frame around them. */
  readonly node: (node: PlacedNode) => { readonly lines: readonly Glyph[]; readonly frame?: Stroke };
  readonly edge: (edge: Edge) => Stroke;
};

type Arm = 'up' | 'down' | 'left' | 'right';
/** Each arm is absent (0), light (1) or heavy (2). `owner` is the node that the line leads to. */
type Joint = Record<Arm, number> & { readonly owner: string; tone?: Tone };

/** By the weights of up, down, left and right, as a number in base three. */
const JOINTS = ' ╶╺╴─╼╸╾━╷┌┍┐┬┮┑┭┯╻┎┏┒┰┲┓┱┳╵└┕┘┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋';
const BLANK: Glyph = { text: ' ' };
const graphemes = new Intl.Segmenter();

const overlap = (a: View, b: View) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

class Canvas {
  readonly #view: View;
  readonly #joints = new Map<number, Joint>();
  readonly #text = new Map<number, Glyph>();

  constructor(view: View) {
    this.#view = view;
  }

  /** Lines of different owners never join: the one drawn later passes over the other. */
  line(owner: string, { tone, heavy }: Stroke, [x1, y1]: [number, number], [x2, y2]: [number, number]): void {
    const view = this.#view;
    const [left, right, top, bottom] = [Math.min(x1, x2), Math.max(x1, x2), Math.min(y1, y2), Math.max(y1, y2)];
    for (let y = Math.max(top, view.y); y <= Math.min(bottom, view.y + view.height - 1); y++) {
      for (let x = Math.max(left, view.x); x <= Math.min(right, view.x + view.width - 1); x++) {
        const known = this.#joints.get(this.#cell(x, y));
        const joint = known?.owner === owner ? known : { owner, up: 0, down: 0, left: 0, right: 0 };
        const arms: Record<Arm, boolean> = { up: y > top, down: y < bottom, left: x > left, right: x < right };
        for (const arm of ['up', 'down', 'left', 'right'] as const) if (arms[arm]) joint[arm] = heavy ? 2 : 1;
        this.#joints.set(this.#cell(x, y), Object.assign(joint, { tone }));
      }
    }
  }

  /** A wide character that the edge of the view would cut is left out. */
  write(x: number, y: number, { text, tone }: Glyph): void {
    const view = this.#view;
    if (y < view.y || y >= view.y + view.height) return;
    let at = x;
    for (const { segment } of graphemes.segment(text)) {
      const width = widthOf(segment);
      const fits = at >= view.x && at + width <= view.x + view.width;
      for (let part = 0; fits && part < width; part++) {
        this.#text.set(this.#cell(at + part, y), { text: part === 0 ? segment : '', tone });
      }
      at += width;
    }
  }

  lines(): Glyph[][] {
    const { width, height } = this.#view;
    return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => this.#at(y * width + x)));
  }

  #cell(x: number, y: number): number {
    return (y - this.#view.y) * this.#view.width + x - this.#view.x;
  }

  #at(cell: number): Glyph {
    const joint = this.#joints.get(cell);
    if (!joint) return this.#text.get(cell) ?? BLANK;
    const { up, down, left, right, tone } = joint;
    return this.#text.get(cell) ?? { text: JOINTS.charAt(up * 27 + down * 9 + left * 3 + right), tone };
  }
}

function drawEdges(canvas: Canvas, edges: readonly Edge[], looks: Looks): void {
  // Where edges merge, the last one drawn shows.
  const emphasis = ({ heavy, tone }: Stroke) => (heavy ? 2 : Number(tone !== 'dim'));
  const stroked = edges
    .map((edge) => ({ ...edge, stroke: looks.edge(edge) }))
    .sort((a, b) => emphasis(a.stroke) - emphasis(b.stroke));
  for (const { to, stroke, port, trunk, turn } of stroked) canvas.line(to, stroke, [port, turn], [trunk, turn]);
  for (const { to, stroke, port, trunk, top, turn, end } of stroked) {
    canvas.line(to, stroke, [port, top - 1], [port, turn]);
    canvas.line(to, stroke, [trunk, turn], [trunk, end]);
    canvas.write(trunk, end, { text: stroke.heavy ? '▼' : '▽', tone: stroke.tone });
  }
}

function drawFrame(canvas: Canvas, node: PlacedNode, edges: readonly Edge[], { tone, heavy }: Stroke): void {
  const { x, y, width, height } = node;
  const [top, side, bottom, port] = heavy ? (['┏━┓', '┃', '┗━┛', '┳'] as const) : (['╭─╮', '│', '╰─╯', '┬'] as const);
  const rule = (parts: string) => parts.charAt(0) + parts.charAt(1).repeat(width - 2) + parts.charAt(2);
  canvas.write(x, y, { text: rule(top), tone });
  for (let line = 1; line < height - 1; line++) canvas.write(x, y + line, { text: rule(`${side} ${side}`), tone });
  canvas.write(x, y + height - 1, { text: rule(bottom), tone });
  for (const edge of edges) if (edge.from === node.id) canvas.write(edge.port, y + height - 1, { text: port, tone });
}

function drawNode(canvas: Canvas, node: PlacedNode, edges: readonly Edge[], looks: Looks): void {
  const { lines, frame } = looks.node(node);
  const inset = frame ? 1 : 0;
  const width = node.width - inset * 2;
  if (frame) drawFrame(canvas, node, edges, frame);
  for (const [index, { text, tone }] of lines.entries()) {
    const shown = fitted(text, width);
    // With no frame, a widened node needs a rule for its edges to start from.
    const spare = width - widthOf(shown);
    const rest = frame || spare < 2 ? ' '.repeat(spare) : ' '.padEnd(spare, '┄');
    canvas.write(node.x + inset, node.y + inset + index, { text: shown + rest, tone });
  }
}

/** A line of glyphs for each line of the view. Where two edges cross, the upright one passes over: `─│─`. */
export function draw({ nodes, edges }: Layout, looks: Looks, view: View): Glyph[][] {
  const canvas = new Canvas(view);
  drawEdges(canvas, edges, looks);
  for (const node of nodes) if (overlap(node, view)) drawNode(canvas, node, edges, looks);
  return canvas.lines();
}
