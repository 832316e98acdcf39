import type { TableResult } from '../../model/result.ts';
import { MASK_VERSION, maskedTable } from '../mask/table.ts';
import { wordTable } from '../words/table.ts';
import { savedFacts } from './facts.ts';

/** For a result from a report or a saved run, however it was saved. None of its sentences is carried over. */
export function maskedSavedResult(result: TableResult): TableResult {
  if (result.mask_version === MASK_VERSION) return result;
  // What the gate added. The waivers are the config's; the text of a change may give the gap between sums.
  const { tier, blocking, needs_pinned_key, waivers, change, root } = result;
  return {
    ...wordTable(maskedTable(savedFacts(result))),
    tier,
    blocking,
    needs_pinned_key,
    waivers,
    change: change && { kind: change.kind, text: '' },
    root,
  };
}
