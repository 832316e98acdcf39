import { useMemo } from 'react';
import type { WholeRow } from '../../../model/drill.ts';
import { formatCount, plural } from '../../../model/format.ts';
import { type Both, both, SIDES, type Side } from '../../../model/sides.ts';
import { valueText } from '../../../present/display/clip.ts';
import type { Fields } from '../../components/fields.ts';
import { Area, Room } from '../../components/layout/area.tsx';
import { Pane, usePaneRoom } from '../../components/layout/pane.tsx';
import { Above, WithDetail } from '../../components/layout/split.tsx';
import { List } from '../../components/list.tsx';
import { Labelled, Section } from '../../components/remarks.tsx';
import { ColumnPreview } from '../../components/results/column-preview.tsx';
import { Marked, Pair } from '../../components/results/values.tsx';
import { Dim, Joined, Line, Paragraph, Span } from '../../components/text.tsx';
import { useDrill } from '../../hooks/use-drill.ts';
import type { ListState } from '../../hooks/use-list.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { keyText, splitPair } from '../../text/values.ts';
import { widest, widthOf } from '../../text/width.ts';

export type Cell = WholeRow['cells'][number];

const WIDEST_VALUE = 60;
const PAIR_LINES = 3;

const onBothSides = ({ copies }: WholeRow) => copies.old > 0 && copies.new > 0;
const valuesText = (cell: Cell, side: Side) => cell[side].map((value) => valueText(value)).join(' │ ');

/** The two values, when each side has exactly one and they differ. */
function differingPair(cell: Cell): Both<string | null> | undefined {
  return cell.differs && SIDES.every((side) => cell[side].length === 1)
    ? both((side) => cell[side][0] ?? null)
    : undefined;
}

function Value({ cell, side }: { readonly cell: Cell; readonly side: Side }) {
  const { width } = useRoom();
  const pair = differingPair(cell);
  if (pair) return <Marked parts={splitPair(pair, width)[side]} />;
  return cell[side].length === 0 ? <Dim>(no row)</Dim> : <Span>{valuesText(cell, side)}</Span>;
}

function BothValues({ cell }: { readonly cell: Cell }) {
  const pair = differingPair(cell);
  if (pair) return <Pair values={pair} />;
  return SIDES.map((side) => (
    <Line key={side}>
      {'  '}
      <Span tone={side}>{side}</Span> <Value cell={cell} side={side} />
    </Line>
  ));
}

/** The two values, and under them the column as a whole or, if they are too long for a line, more of them. */
function CellPreview({ cell }: { readonly cell: Cell }) {
  const { width, height } = useRoom();
  const long = SIDES.some((side) => widthOf(valuesText(cell, side)) > width - 6);
  const { key, columns, waivers } = useDrill().run.result;
  const column = columns.find(({ name }) => name === cell.column);
  return (
    <>
      <Area height={PAIR_LINES}>
        <BothValues cell={cell} />
      </Area>
      {!long && column && (
        <Section title="In all compared rows">
          <Room height={height - PAIR_LINES - 2}>
            <ColumnPreview column={column} keyColumns={key?.columns} waivers={waivers} />
          </Room>
        </Section>
      )}
      {long &&
        SIDES.map((side) => (
          <Section key={side} title={side}>
            <Paragraph lines={Math.max(1, (height - 7) >> 1)}>{valuesText(cell, side)}</Paragraph>
          </Section>
        ))}
    </>
  );
}

type Props = { readonly row: WholeRow; readonly list: ListState<Cell> };

function Cells({ row, list }: Props) {
  const { width } = usePaneRoom();
  const fields = useMemo((): Fields<Cell> => {
    const nameWidth = Math.min(Math.floor(width / 3), 2 + widest(row.cells.map(({ column }) => column)));
    const valueWidth = Math.max(8, Math.min(WIDEST_VALUE, (width - nameWidth - 6) >> 1));
    return [
      {
        title: 'COLUMN',
        width: nameWidth,
        cell: ({ column, differs }) =>
          differs && onBothSides(row) ? <Span tone="bad">✗ {column}</Span> : `  ${column}`,
      },
      ...SIDES.map((side) => ({
        title: side.toUpperCase(),
        width: valueWidth,
        cell: (cell: Cell) => <Value cell={cell} side={side} />,
      })),
    ];
  }, [row, width]);
  return <List title="Columns" list={list} fields={fields} />;
}

export function WholeRowView({ row, list }: Props) {
  const { key, copies, cells } = row;
  const found = copies.old + copies.new > 0;
  const differing = cells.filter(({ differs }) => differs).length;
  const heading = (
    <Labelled label="Key">
      <Line>{keyText(key)}</Line>
      {found ? (
        <Line>
          <Joined>
            {SIDES.map((side) => `${plural(copies[side], 'row')} in ${side}`)}
            {onBothSides(row) && `${formatCount(differing)} of ${plural(cells.length, 'column')} different`}
          </Joined>
        </Line>
      ) : (
        <Line tone="warn">Neither side has this key.</Line>
      )}
    </Labelled>
  );
  if (!found) return <Pane title="Row">{heading}</Pane>;
  const cell = list.selected;
  return (
    <WithDetail
      share={0.55}
      title={cell?.column}
      detail={cell && <CellPreview cell={cell} />}
      brief={cell && <BothValues cell={cell} />}
      briefLines={PAIR_LINES}
    >
      <Above title="Row" content={heading} lines={2}>
        <Cells row={row} list={list} />
      </Above>
    </WithDetail>
  );
}
