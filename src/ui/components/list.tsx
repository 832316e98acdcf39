import { Box } from 'ink';
import { memo, type ReactNode, useLayoutEffect, useMemo } from 'react';
import { formatCount } from '../../model/format.ts';
import type { ListState, ListWindow } from '../hooks/use-list.ts';
import { useRoom, useWide } from '../hooks/use-room.ts';
import { FIELD_GAP, type Field, type Fields, fitFields } from './fields.ts';
import { Area, Room } from './layout/area.tsx';
import { Pane, usePaneRoom } from './layout/pane.tsx';
import { CursorContext, Dim, Line, Paragraph, Spread } from './text.tsx';

const MARKER = 2;
const FEWEST_ROWS = 3;

type RowProps<Item> = {
  readonly fields: readonly Field<Item>[];
  readonly children: (field: Field<Item>) => ReactNode;
};

function Cells<Item>({ fields, children }: RowProps<Item>) {
  return (
    <Box height={1} paddingLeft={MARKER} columnGap={FIELD_GAP}>
      {fields.map((field, index) => (
        <Box key={index} width={field.width} flexShrink={0} justifyContent={field.align && 'flex-end'}>
          <Room width={field.width} height={1}>
            <Line>{children(field)}</Line>
          </Room>
        </Box>
      ))}
    </Box>
  );
}

function PlainRow<Item>({ item, fields, selected }: { item: Item; fields: readonly Field<Item>[]; selected: boolean }) {
  const { width } = useRoom();
  return (
    <CursorContext value={selected}>
      <Box flexDirection="column">
        {selected && (
          <Box position="absolute">
            <Line>{'›'.padEnd(width)}</Line>
          </Box>
        )}
        <Cells fields={fields}>{({ cell, width }) => cell(item, width)}</Cells>
      </Box>
    </CursorContext>
  );
}

const Row = memo(PlainRow) as typeof PlainRow;

/** Scrolls no more than it must. An item that others have pushed along keeps its line. */
function topFor(last: ListWindow, { index, id, rows }: Omit<ListWindow, 'top'>, count: number): number {
  const kept = last.top + (id === last.id ? index - last.index : 0);
  const farOff = index < kept - rows || index >= kept + rows * 2;
  const top = farOff ? index - (rows >> 1) : kept;
  return Math.max(0, Math.min(top, index, count - rows), index - rows + 1);
}

type Props<Item> = {
  readonly list: ListState<Item>;
  /** Keep it the same array while nothing in it changes, and only the lines that the cursor touches are rendered. */
  readonly fields: Fields<Item>;
  readonly title?: string;
  /** Shown in place of an empty list. */
  readonly empty?: string;
};

/** A pane with the part of a list that fits in it. */
export function List<Item>({ list, fields: wanted, title, empty = '' }: Props<Item>) {
  const { items, index, selected, filter, window } = list;
  const wide = useWide();
  const { width, height } = usePaneRoom(true);
  const room = width - MARKER - (wide ? 1 : 0);
  const fields = useMemo(() => fitFields(wanted, room), [wanted, room]);
  const heading = useMemo(() => <Cells fields={fields}>{({ title }) => <Dim>{title}</Dim>}</Cells>, [fields]);
  const headed = height > FEWEST_ROWS && fields.some((field) => field.title);
  // With no frame to write on, the last line holds the filter and the position.
  const counted = !wide && height - Number(headed) > FEWEST_ROWS;
  const rows = Math.max(1, height - Number(headed) - Number(counted));

  const now = { index, rows, id: selected === undefined ? undefined : list.id(selected) };
  const top = topFor(window.current, now, items.length);
  useLayoutEffect(() => {
    window.current = { ...now, top };
  });

  const position = items.length > rows ? `${formatCount(index + 1)} of ${formatCount(items.length)}` : undefined;
  const filtered = filter ? `filter: ${filter}` : undefined;
  return (
    <Pane
      title={[title, filtered].filter(Boolean).join(' · ')}
      note={position}
      extent={{ top, shown: rows, total: items.length }}
      active
      flush
    >
      {headed && heading}
      <Area height={rows}>
        {items.slice(top, top + rows).map((item) => (
          <Row key={list.id(item)} item={item} fields={fields} selected={item === selected} />
        ))}
        {items.length === 0 && (
          <Box paddingLeft={MARKER}>
            <Room width={room}>
              <Paragraph tone="dim">{filter ? `Nothing matches "${filter}".` : empty}</Paragraph>
            </Room>
          </Box>
        )}
      </Area>
      {counted && (
        <Spread right={<Dim>{position}</Dim>}>
          <Dim>{`  ${filtered ?? ''}`}</Dim>
        </Spread>
      )}
    </Pane>
  );
}
