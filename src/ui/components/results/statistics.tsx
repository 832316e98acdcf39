import { SIDES } from '../../../model/sides.ts';
import type { StatisticRow } from '../../../present/display/statistics-rows.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { fittedPair } from '../../text/values.ts';
import { widest } from '../../text/width.ts';
import { type Figure, FigureTable, paddingOf } from '../figure-table.tsx';

const HEAD = ['statistic', 'old', 'new', 'gap'];
const NARROWEST_VALUE = 4;

export function Statistics({ rows }: { readonly rows: readonly StatisticRow[] }) {
  const { width } = useRoom();
  const taken =
    widest(['statistic', ...rows.map(({ label }) => label)]) + widest(['gap', ...rows.map(({ gap }) => gap)]);
  const beside = (width - paddingOf(HEAD.length) - taken) >> 1;
  // Where two values do not fit side by side, each has a line.
  const room = beside < NARROWEST_VALUE ? width - 4 : beside;
  const figures = rows.map(({ label, values, gap, differs }): Figure[] => {
    const shown = fittedPair(values, room);
    return [
      { text: label },
      ...SIDES.map((side) => ({ text: shown[side] })),
      { text: gap, tone: differs ? 'warn' : 'dim' },
    ];
  });
  return <FigureTable head={HEAD} rows={figures} />;
}
