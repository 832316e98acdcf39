// The one way out of the engine under `mask`. The comparison inside knows nothing of masking.
import { Problem } from '../../model/errors.ts';
import { type Both, both } from '../../model/sides.ts';
import type { Slice, TableSpec } from '../../model/spec.ts';
import type { Comparison } from '../comparison-api.ts';
import type { Driver } from '../driver.ts';
import type { Listener } from '../events.ts';
import type { Findings } from '../run.ts';
import { maskedBreakdown, maskedCandidate, maskedRows, maskedWholeRow, StandIns } from './drill.ts';
import { maskedError } from './errors.ts';
import { maskedProgress, maskedQuery } from './events.ts';
import { maskedKey, maskedResult } from './result.ts';

type Parts = { readonly drivers: Both<Driver>; readonly spec: TableSpec; readonly findings: Findings };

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
  open: (listener: Listener) => Comparison,
  { drivers, spec, findings }: Parts,
  listener: Listener,
): Comparison {
  const leftRunning: string[] = [];
  const origin = { spec, findings, leftRunning };
  const slices = new StandIns<Slice>();
  const handles = new StandIns<string>();
  const inner = open((event) => {
    if (event.type === 'progress') {
      const result = maskedResult(event.result, origin);
      listener({ type: 'progress', result, progress: maskedProgress(event.progress) });
      return;
    }
    const query = maskedQuery(event.query);
    if (query.leftRunning) leftRunning.push(query.leftRunning);
    listener({ type: 'query', query });
  });

  return {
    spec,
    run: async (signal) => maskedResult(await inner.run(signal), origin),
    prioritise: (column) => inner.prioritise(column),
    // A dry run reads no rows to put in its SQL, but the paths of a table's files hold the values of its partitions.
    dryRun: (signal) =>
      withMaskedErrors(signal, () => {
        if (spec.slices?.length) throw refusal('the slice');
        const byName = both((side) => (drivers[side].remote ? undefined : drivers[side].dialect.identifier(spec.name)));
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
