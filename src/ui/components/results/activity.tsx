import type { Progress } from '../../../model/events.ts';
import { SIDES } from '../../../model/sides.ts';
import { formatSeconds } from '../../../present/display/time.ts';
import { useTicks } from '../../hooks/use-live.ts';
import type { TableRun } from '../../store/table-run.ts';
import { Dim, Span } from '../text.tsx';

/** What a comparison that is under way is doing, or which side it waits for. */
export function Activity({ progress: { waiting, step } }: { readonly progress: Progress }) {
  const waits = SIDES.flatMap((side) => (waiting[side] ? `${side} is ${waiting[side]}` : []));
  return waits.length > 0 ? <Span tone="warn">{waits.join(', ')}</Span> : <Span>{step}</Span>;
}

export function Elapsed({ run: { result, progress, startedAt } }: { readonly run: TableRun }) {
  const going = progress !== undefined && startedAt !== undefined;
  useTicks(going);
  return <Dim>{formatSeconds(going ? Math.floor((performance.now() - startedAt) / 1000) : result.seconds)}</Dim>;
}
