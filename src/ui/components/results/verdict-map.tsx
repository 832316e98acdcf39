import type { Verdict } from '../../../model/result.ts';
import { type Tone, VERDICTS } from '../../../present/display/tones.ts';
import { useRoom } from '../../hooks/use-room.ts';
import type { Glyph } from '../../text/bars.ts';
import { Bars } from '../chart.tsx';

const PENDING: Glyph = { text: '·', tone: 'dim' };
const GLYPHS: Record<Tone, Glyph> = {
  bad: { text: '█', tone: 'bad' },
  unknown: { text: '▅', tone: 'unknown' },
  warn: { text: '▅', tone: 'warn' },
  good: { text: '▂', tone: 'good' },
};
/** Columns that share a cell look fine only when all of them are. */
const WORST_FIRST = [GLYPHS.bad, GLYPHS.unknown, GLYPHS.warn, PENDING, GLYPHS.good];

type Props = {
  /** In table order; undefined for a column that has none yet. */
  readonly verdicts: readonly (Verdict | undefined)[];
  readonly lines: number;
};

/** Every column at a glance, a cell each. When there are more columns than cells, neighbours share one. */
export function VerdictMap({ verdicts, lines }: Props) {
  const { width } = useRoom();
  const each = Math.max(1, Math.ceil(verdicts.length / (width * lines)));
  const cells: Glyph[] = [];
  for (const [index, verdict] of verdicts.entries()) {
    const [cell, glyph] = [Math.floor(index / each), verdict ? GLYPHS[VERDICTS[verdict].tone] : PENDING];
    const other = cells[cell];
    if (!other || (other !== glyph && WORST_FIRST.indexOf(glyph) < WORST_FIRST.indexOf(other))) cells[cell] = glyph;
  }
  return <Bars lines={Array.from({ length: lines }, (_, line) => cells.slice(line * width, (line + 1) * width))} />;
}
