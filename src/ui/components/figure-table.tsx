import { type CellProps, Table } from 'ink-table';
import { createContext, type PropsWithChildren, use } from 'react';
import { useRoom } from '../hooks/use-room.ts';
import { fitted, widest, widthOf } from '../text/width.ts';
import type { Tone } from '../theme.ts';
import { Line } from './text.tsx';

export type Figure = { readonly text: string; readonly tone?: Tone };

type Props = {
  readonly head: readonly string[];
  /** Each starts with its label. */
  readonly rows: readonly (readonly Figure[])[];
};

// ink-table takes a string's length for its width, so each figure goes in as a stand-in of the right length.
const FIRST_STAND_IN = 0xe000;
const STAND_IN = /[\ue000-\uf8ff]+/;
const FiguresContext = createContext<readonly Figure[]>([]);

function Cell({ children }: CellProps) {
  const [standIn = ''] = STAND_IN.exec(String(children)) ?? [];
  const { text = '', tone } = use(FiguresContext)[standIn.charCodeAt(0) - FIRST_STAND_IN] ?? {};
  return <Line tone={tone}>{String(children).replace(standIn, () => text)}</Line>;
}

function Heading({ children }: PropsWithChildren) {
  return <Line tone="heading">{children}</Line>;
}

/** ink-table would put a rule under each row, and the table would fill a small terminal. */
const NoRule = () => <></>;

/** The cells that a table's padding takes. */
export const paddingOf = (columns: number) => 2 * columns;

/** A few figures, in one more line than they have rows. Where they do not fit side by side, they take more. */
export function FigureTable({ head, rows }: Props) {
  const { width } = useRoom();
  const needed = head.reduce((sum, title, at) => sum + widest([title, ...rows.map((row) => row[at]?.text ?? '')]), 0);
  if (needed + paddingOf(head.length) > width) {
    return rows.flatMap((row, line) =>
      row.map(({ text, tone }, at) => (
        <Line key={`${line} ${at}`} tone={at === 0 ? 'strong' : tone}>
          {at === 0 ? text : `${head[at]} ${text}`}
        </Line>
      )),
    );
  }
  const figures = rows.flat().map((figure) => ({ ...figure, text: fitted(figure.text, width) }));
  const standIn = (index: number) =>
    String.fromCharCode(FIRST_STAND_IN + index).repeat(widthOf(figures[index]?.text ?? ''));
  const data = rows.map((_, line) =>
    Object.fromEntries(head.map((title, at) => [title, standIn(line * head.length + at)])),
  );
  const columns = head.map((key, at) => ({ key, align: at === 0 ? ('left' as const) : ('right' as const) }));
  return (
    <FiguresContext value={figures}>
      <Table data={data} columns={columns} header={Heading} cell={Cell} skeleton={NoRule} />
    </FiguresContext>
  );
}
