import { formatCount, formatShare } from '../../../model/format.ts';
import type { KeyResult } from '../../../model/result.ts';
import { type Both, SIDES } from '../../../model/sides.ts';
import { duplicateCounts, keyCount } from '../../../present/display/key-findings.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { fitted } from '../../text/width.ts';
import type { Tone } from '../../theme.ts';
import { Dim, Joined, Line, Span } from '../text.tsx';

const ROOM_FOR_GAP = 56;

function Count({ tone, of, children }: { readonly tone?: Tone; readonly of: string; readonly children: string }) {
  return (
    <Span>
      <Span tone={tone}>{children}</Span> <Dim>{of}</Dim>
    </Span>
  );
}

export function KeyLine({
  columns,
  origin,
  guessed,
}: {
  columns: readonly string[];
  origin: string;
  guessed: boolean;
}) {
  const { width } = useRoom();
  return (
    <Line>
      {fitted(columns.join(', '), width - origin.length - 3)} <Span tone={guessed ? 'warn' : 'dim'}>({origin})</Span>
    </Line>
  );
}

export function KeyCounts({ counts }: { readonly counts: KeyResult }) {
  return (
    <Line>
      <Joined>
        <Count of="matched">{keyCount(counts, 'matched')}</Count>
        {SIDES.map((side) => (
          <Count key={side} of={`only ${side}`} tone={counts[`only_${side}`] > 0 ? 'bad' : undefined}>
            {keyCount(counts, `only_${side}`)}
          </Count>
        ))}
        {counts.duplicates_old + counts.duplicates_new > 0 && (
          <Count of="duplicates" tone={counts.uneven ? 'bad' : 'warn'}>
            {duplicateCounts(counts)}
          </Count>
        )}
      </Joined>
    </Line>
  );
}

export function RowCounts({ rows }: { readonly rows: Both<number> }) {
  const { width } = useRoom();
  const gap = rows.new - rows.old;
  const share = rows.old > 0 ? `, ${formatShare(Math.abs(gap) / rows.old)}` : '';
  return (
    <Line>
      <Joined>
        {SIDES.map((side) => (
          <Count key={side} of={side}>
            {formatCount(rows[side])}
          </Count>
        ))}
      </Joined>
      {gap !== 0 && width >= ROOM_FOR_GAP && (
        <Span tone="bad">{`  (${formatCount(Math.abs(gap))} ${gap > 0 ? 'more' : 'fewer'}${share})`}</Span>
      )}
    </Line>
  );
}
