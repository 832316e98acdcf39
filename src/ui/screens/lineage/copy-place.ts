import type { TraceRoot } from '../../../model/trace.ts';
import { placeText } from '../../../present/display/trace-findings.ts';
import type { Action } from '../../keys.ts';
import type { Explorer } from '../../store/explorer.ts';

/** Copies the place of the faulty step or, with none, of the likeliest hazard. */
export function copyPlaceAction(explorer: Explorer, root: TraceRoot | undefined): Action | undefined {
  const place = root?.inside?.step?.new ?? root?.hazards[0];
  return place && { label: 'copy file and line', run: () => explorer.copy('the place', placeText(place)) };
}
