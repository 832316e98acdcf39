import { useMemo } from 'react';
import type { TraceStep } from '../../../model/trace.ts';
import { type Layout, layOut, type PlacedNode } from '../../graph/layout.ts';
import { type Direction, neighbour } from '../../graph/moves.ts';
import { type ListState, useList } from '../../hooks/use-list.ts';
import { useRoom, useWide } from '../../hooks/use-room.ts';
import type { Actions } from '../../keys.ts';
import { graphOf } from './looks.ts';

/** The most of a wide terminal that the graph takes. */
export const WIDEST_SHARE = 0.6;
/** The header, the footer, the pane's frame and the legend. */
const LINES_AROUND = 9;
export const COLUMNS_AROUND = 4;

export type Graph = {
  readonly layout: Layout;
  readonly framed: boolean;
  readonly list: ListState<PlacedNode>;
  readonly actions: Actions;
};

/** The lineage laid out, and a cursor on it. Tables have frames where the whole graph fits with them. */
export function useGraph(shape: readonly TraceStep[], restOn: string | undefined): Graph {
  const { width, height } = useRoom();
  const { bare, large, searchText } = useMemo(() => {
    const tables = new Map(shape.map(({ id, table }) => [id, table]));
    return {
      bare: layOut(graphOf(shape, false)),
      large: layOut(graphOf(shape, true)),
      searchText: ({ id }: PlacedNode) => tables.get(id) ?? '',
    };
  }, [shape]);
  const fits = large.width + COLUMNS_AROUND <= width * WIDEST_SHARE && large.height + LINES_AROUND <= height;
  const framed = useWide() && fits;
  const layout = framed ? large : bare;

  const list = useList(layout.nodes, { id: ({ id }) => id, searchText, restOn });
  const go = (direction: Direction) => ({
    label: '',
    run: () => list.moveBy((node) => neighbour(layout, node, direction)),
  });
  // Under a filter, up and down go from one match to the next.
  const arrows = list.filter ? {} : { up: go('up'), down: go('down'), previous: go('left'), next: go('right') };
  return { layout, framed, list, actions: { ...list.actions, pageUp: undefined, pageDown: undefined, ...arrows } };
}
