// Every difference of a comparison that has ended, a page at a time.
import type { DifferenceLine, ExportRequest } from '../../model/drill.ts';
import type { RowGap } from '../../model/facts.ts';
import type { KeyFinding } from '../../model/result.ts';
import { type Both, both } from '../../model/sides.ts';
import { type Raw, show } from '../../model/values.ts';
import { rowsStatement } from '../../queries/statements/rows.ts';
import { unequalKeys } from '../keys/near-keys.ts';
import { type KeyRows, shownKey } from '../rows/fetch-rows.ts';
import { type ColumnFinding, listDifferences, type SearchSettings } from '../rows/find-differences.ts';
import { type LargeKey, readRows } from '../rows/read-rows.ts';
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
  const { table, near } = keys;
  async function writeKeys(found: Iterable<[key: Raw[], copies: Both<number>]>) {
    const lines = [...found].flatMap(([key, copies]): DifferenceLine<RowGap>[] => {
      const own = copies.new === 0 ? 'only_old' : copies.old === 0 ? 'only_new' : 'copies';
      return BELONGS[kind](copies) ? [{ kind: own, key, copies }] : [];
    });
    if (lines.length) await write(lines);
  }
  const counted = (rows: KeyRows): [Raw[], Both<number>] => [shownKey(table, rows), both((side) => rows[side].length)];
  const wanted = (hash: string) => repeats || !near?.paired.has(hash);

  async function onLargeKey({ hash, copies }: LargeKey) {
    const one = await session.askBoth((side) =>
      rowsStatement(table, side, table.key.columns, { hashes: [hash], limit: 1 }),
    );
    const key = shownKey(
      table,
      both((side) => one[side].map(({ values }) => values)),
    );
    if (wanted(hash)) await writeKeys([[key, copies]]);
  }
  const keySet = await (repeats ? repeatedKeys(session, keys) : unequalKeys(session, keys));
  for await (const { rows } of readRows(session, keys, keySet, [], { onLargeKey })) {
    await writeKeys([...rows].filter(([hash]) => wanted(hash)).map(([, each]) => counted(each)));
  }
  if (near && kind === 'all') await writeKeys(Array.from(near.uneven.values(), counted));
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
