import { formatShare, plural, pointText } from '../../model/format.ts';
import type { Change, Measure } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';

const MOVES: Record<Measure, (from: number, to: number) => string> = {
  share: (from, to) => `${formatShare(from)} → ${formatShare(to)}`,
  columns: (from, to) => `${plural(from, 'column')} → ${plural(to, 'column')}`,
  gap: (from, to) => `sum gap ${formatShare(from)} → ${formatShare(to)}`,
};

function textOf(change: Change): string {
  if ('moves' in change) return change.moves.map(({ measure, from, to }) => MOVES[measure](from, to)).join(', ');
  return change.kind === 'same' ? pointText(change.to) : `${pointText(change.from)} → ${pointText(change.to)}`;
}

export function wordChange(change: Change | undefined): TableResult['change'] {
  return (
    change && { kind: change.kind, text: `${textOf(change)}${change.otherSettings ? ', under other settings' : ''}` }
  );
}
