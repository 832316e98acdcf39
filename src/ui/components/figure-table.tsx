import { isDeepStrictEqual } from 'node:util';
import { Box } from 'ink';
import { type CellProps, Table } from 'ink-table';
import { createContext, memo, type PropsWithChildren, use } from 'react';
import { useRoom } from '../hooks/use-room.ts';
import { widest } from '../text/width.ts';
import type { Tone } from '../theme.ts';
import { Line } from './text.tsx';

export type Figure = { readonly text: string; readonly tone?: Tone };

type Props = {
  readonly head: readonly string[];
  /** Each starts with its label. */
  readonly rows: readonly (readonly Figure[])[];
};

/** Columns are widened to a multiple of this where there is room, so that they stay put from one item to the next. */
const WIDTH_STEP = 9;

// ink-table takes a string's length for its width, and gives a cell no row. So it lays out stand-ins, each as wide as
// its column and made of its row's number, and the cells look their figures up.
const RowsContext = createContext<Props['rows']>([]);

function Cell({ column, children }: CellProps) {
  const standIn = String(children);
  const { text, tone } = use(RowsContext)[Number.parseInt(standIn, 10)]?.[column] ?? {};
  return (
    <Box width={standIn.length} paddingX={1} justifyContent={column === 0 ? 'flex-start' : 'flex-end'}>
      <Line tone={tone}>{text}</Line>
    </Box>
  );
}

function Heading({ children }: PropsWithChildren) {
  return <Line tone="heading">{children}</Line>;
}

/** ink-table would put a rule under each row, and the table would fill a small terminal. */
const NoRule = () => <></>;

type Shape = { readonly head: readonly string[]; readonly widths: readonly number[]; readonly rows: number };

const Grid = memo(function Grid({ head, widths, rows }: Shape) {
  const data = Array.from({ length: rows }, (_, row) =>
    Object.fromEntries(head.map((title, at) => [title, String(row).padEnd(widths[at] ?? 0)])),
  );
  const columns = head.map((key, at) => ({ key, align: at === 0 ? ('left' as const) : ('right' as const) }));
  return <Table data={data} columns={columns} header={Heading} cell={Cell} skeleton={NoRule} />;
}, isDeepStrictEqual);

/** The cells that a table's padding takes. */
export const paddingOf = (columns: number) => 2 * columns;

/** A few figures, in one more line than they have rows. Where they do not fit side by side, they take more. */
export function FigureTable({ head, rows }: Props) {
  const room = useRoom().width - paddingOf(head.length);
  const tight = head.map((title, at) => widest([title, ...rows.map((row) => row[at]?.text ?? '')]));
  const stepped = tight.map((width, at) => (at === 0 ? width : Math.ceil(width / WIDTH_STEP) * WIDTH_STEP));
  const widths = [stepped, tight].find((each) => each.reduce((sum, width) => sum + width) <= room);
  if (widths) {
    return (
      <RowsContext value={rows}>
        <Grid head={head} widths={widths} rows={rows.length} />
      </RowsContext>
    );
  }
  return rows.flatMap((row, line) =>
    row.map(({ text, tone }, at) => (
      <Line key={`${line} ${at}`} tone={at === 0 ? 'strong' : tone}>
        {at === 0 ? text : `${head[at]} ${text}`}
      </Line>
    )),
  );
}
