import { dim, fit, type Line, type Span } from './line.ts';

export type Field<Item> = {
  readonly title: string;
  readonly width: number;
  readonly align?: 'right';
  /** Left out when room is short, the highest number first. */
  readonly drop?: number;
  /** Takes whatever room is left over. */
  readonly grow?: boolean;
  readonly cell: (item: Item) => Line | Span | string | undefined;
};

type FieldLayout<Item> = { readonly heading: Line; readonly row: (item: Item) => Line };

const GAP = 2;
const NARROWEST = 8;

function lineOf(cell: Line | Span | string | undefined): Line {
  if (cell === undefined) return [];
  return typeof cell === 'string' || 'text' in cell ? [cell] : cell;
}

/** Lays fields out side by side. Secondary ones are dropped before the widest is cut. */
export function layOutFields<Item>(wanted: readonly (Field<Item> | false)[], width: number): FieldLayout<Item> {
  let fields = wanted.flatMap((field) => (field ? { ...field, width: Math.max(field.width, field.title.length) } : []));
  const spare = () => fields.reduce((room, field) => room - field.width - GAP, width + GAP);
  while (spare() < 0 && fields.some((field) => field.drop)) {
    const last = Math.max(...fields.map((field) => field.drop ?? 0));
    fields = fields.filter((field) => field.drop !== last);
  }
  while (spare() < 0) {
    const widest = fields.reduce((a, b) => (b.width > a.width ? b : a));
    if (widest.width <= NARROWEST) break;
    widest.width -= 1;
  }
  const growing = fields.find((field) => field.grow);
  if (growing) growing.width += Math.max(0, spare());

  const lay = (cell: (field: Field<Item>) => Line): Line =>
    fields.flatMap((field, index) => [index > 0 ? ' '.repeat(GAP) : '', ...fit(cell(field), field.width, field.align)]);
  return {
    heading: lay((field) => [dim(field.title)]),
    row: (item) => lay((field) => lineOf(field.cell(item))),
  };
}
