// Every difference of a comparison that has ended, a page at a time.
import type { DifferenceLine, ExportRequest } from '../../model/drill.ts';
import type { RowGap } from '../../model/facts.ts';
import type { KeyFinding } from '../../model/result.ts';
import { type Both, both } from '../../model/sides.ts';
import { show } from '../../model/values.ts';
import { unequalKeys } from '../keys/near-keys.ts';
import { shownKey } from '../rows/fetch-rows.ts';
import { type ColumnFinding, listDifferences, type SearchSettings } from '../rows/find-differences.ts';
import { readRows } from '../rows/read-rows.ts';
import { repeatedKeys } from '../rows/shared-rows.ts';
import { sameRows } from '../verdict/keys.ts';
import { rowGap } from './row-gap.ts';

const BELONGS: Record<KeyFinding | 'all', (copies: Both<number>) => boolean> = {
  all: (copies) => copies.old !== copies.new,
  only_old: (copies) => copies.new === 0,
  only_new: (copies) => copies.old === 0,
  duplicates_old: (copies) => copies.old > 1,
  duplicates_new: (copies) => copies.new > 1,
};

async function exportKeys(
  { session, keys }: SearchSettings,
  kind: KeyFinding | 'all',
  write: ExportRequest<RowGap>['write'],
) {
  const repeats = kind.startsWith('duplicates');
  if (!repeats && sameRows(keys)) return;
  const paired = new Set(repeats ? [] : [...(keys.near?.partners ?? [])].flat());
  const keySet = await (repeats ? repeatedKeys(session, keys) : unequalKeys(session, keys));
  for await (const part of readRows(session, keys, keySet, [])) {
    const lines: DifferenceLine<RowGap>[] = [];
    for (const [hash, rows] of part.rows) {
      const copies = both((side) => rows[side].length);
      if (!BELONGS[kind](copies) || paired.has(hash)) continue;
      const own = copies.new === 0 ? 'only_old' : copies.old === 0 ? 'only_new' : 'copies';
      lines.push({ kind: own, key: shownKey(keys.table, rows), copies });
    }
    if (lines.length) await write(lines);
  }
}

export async function exportDifferences(
  settings: SearchSettings,
  findings: readonly ColumnFinding[],
  { subject, write }: ExportRequest<RowGap>,
): Promise<void> {
  if (!subject || 'keys' in subject) await exportKeys(settings, subject?.keys ?? 'all', write);
  const columns = findings.map(({ column }) => column);
  const wanted = columns.filter(({ name }) => !subject || ('column' in subject && subject.column === name));
  await listDifferences(settings, findings, wanted, ({ name, rule }, differences) =>
    write(
      differences.map(({ key, copies, old, new: next }) => {
        const shown = { old: show(rule, 'old', old), new: show(rule, 'new', next) };
        return { kind: 'value', key, copies, column: name, ...shown, gap: subject && rowGap(rule.kind, shown) };
      }),
    ),
  );
}
