import type { Verdict } from '../../../model/result.ts';
import { type Tone, VERDICTS } from '../../../present/display/tones.ts';
import { useRoom } from '../../hooks/use-room.ts';
import type { Glyph } from '../../text/bars.ts';
import { Glyphs, Line } from '../text.tsx';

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
  const cells = Array.from({ length: Math.ceil(verdicts.length / each) }, (_, cell) => {
    const glyphs = verdicts
      .slice(cell * each, (cell + 1) * each)
      .map((verdict) => (verdict ? GLYPHS[VERDICTS[verdict].tone] : PENDING));
    return WORST_FIRST.find((glyph) => glyphs.includes(glyph)) ?? PENDING;
  });
  return Array.from({ length: lines }, (_, line) => (
    <Line key={line}>
      <Glyphs glyphs={cells.slice(line * width, (line + 1) * width)} />
    </Line>
  ));
}
