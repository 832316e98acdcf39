// The one way out of the engine under `mask`. The comparison inside knows nothing of masking.
import type { EngineComparison } from '../engine/comparison-api.ts';
import type { Driver } from '../engine/driver.ts';
import { checkedQuery } from '../engine/side-query.ts';
import { Problem } from '../model/errors.ts';
import type { FactsListener } from '../model/events.ts';
import { type Both, both } from '../model/sides.ts';
import type { Slice } from '../model/spec.ts';
import { maskedBreakdown, maskedRows, maskedWholeRow, StandIns } from '../present/mask/drill.ts';
import { maskedError } from '../present/mask/errors.ts';
import { maskedEvent } from '../present/mask/events.ts';
import { maskedCandidate, maskedKey } from '../present/mask/keys.ts';
import { maskedTable } from '../present/mask/table.ts';

export type Narrowing = {
  /** What to add to `TableSpec.slices` to compare only a bar or a segment of a breakdown. */
  narrowing(slice: Slice): Slice;
};

async function withMaskedErrors<Answer>(signal: AbortSignal, ask: () => Promise<Answer>): Promise<Answer> {
  try {
    return await ask();
  } catch (error) {
    signal.throwIfAborted();
    throw maskedError(error);
  }
}

const refusal = (what: string) => new Problem('input', `That SQL would spell out ${what}, which --mask keeps hidden.`);

export function maskedComparison(
  open: (listener: FactsListener) => EngineComparison,
  drivers: Both<Driver>,
  listener: FactsListener,
): EngineComparison & Narrowing {
  const slices = new StandIns<Slice>();
  const handles = new StandIns<string>();
  const inner = open((event) => listener(maskedEvent(event)));
  const { spec } = inner;

  return {
    spec,
    run: async (signal) => maskedTable(await inner.run(signal)),
    prioritise: (column) => inner.prioritise(column),
    // A dry run reads no rows to put in its SQL, but the paths of a table's files hold the values of its partitions.
    dryRun: (signal) =>
      withMaskedErrors(signal, () => {
        if (spec.slices?.length) throw refusal('the slice');
        const byName = both((side) => {
          const { remote, dialect } = drivers[side];
          const query = checkedQuery(spec, side, dialect);
          return remote ? undefined : query ? `(${query})` : dialect.identifier(spec.name);
        });
        return inner.dryRun(signal, byName);
      }),
    keyCandidates: (signal) =>
      withMaskedErrors(signal, async () => (await inner.keyCandidates(signal)).map(maskedCandidate)),
    checkKey: (columns, signal) =>
      withMaskedErrors(signal, async () => maskedKey(await inner.checkKey(columns, signal))),
    breakdown: (subject, signal) =>
      withMaskedErrors(signal, async () => maskedBreakdown(await inner.breakdown(subject, signal), slices)),
    narrowing: (slice) => slices.behind(('value' in slice && slice.value) || ''),
    rows: (subject, signal) =>
      withMaskedErrors(signal, async () => maskedRows(await inner.rows(subject, signal), handles)),
    async exportDifferences() {
      throw new Problem('input', 'An export holds keys and values, which --mask keeps hidden.');
    },
    wholeRow: (handle, signal) =>
      withMaskedErrors(signal, async () => maskedWholeRow(await inner.wholeRow(handles.behind(handle), signal))),
    lookUp: (key, signal) => withMaskedErrors(signal, async () => maskedWholeRow(await inner.lookUp(key, signal))),
    rowsSql() {
      throw refusal('keys');
    },
  };
}
