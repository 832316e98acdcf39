import type { ReactNode } from 'react';

/** A column of a list. */
export type Field<Item> = {
  readonly title: string;
  readonly width: number;
  readonly align?: 'right';
  /** Left out when room is short, the highest number first. */
  readonly drop?: number;
  /** Takes whatever room is left over. */
  readonly grow?: boolean;
  /** Text, with the width that the field ended up with. */
  readonly cell: (item: Item, width: number) => ReactNode;
};

export type Fields<Item> = readonly (Field<Item> | false)[];

export const FIELD_GAP = 2;
const NARROWEST = 8;

/** The fields that fit. Secondary ones are dropped before the widest is cut. */
export function fitFields<Item>(wanted: Fields<Item>, width: number): Field<Item>[] {
  let fields = wanted.flatMap((field) => (field ? { ...field, width: Math.max(field.width, field.title.length) } : []));
  const spare = () => fields.reduce((room, field) => room - field.width - FIELD_GAP, width + FIELD_GAP);
  while (spare() < 0 && fields.some((field) => field.drop)) {
    const last = Math.max(...fields.map((field) => field.drop ?? 0));
    fields = fields.filter((field) => field.drop !== last);
  }
  while (spare() < 0) {
    const widest = fields.reduce((a, b) => (b.width > a.width ? b : a));
    if (widest.width <= 1) break;
    if (widest.width > NARROWEST || fields.length === 1) widest.width -= 1;
    else fields.pop();
  }
  const growing = fields.find((field) => field.grow);
  if (growing) growing.width += Math.max(0, spare());
  return fields;
}
