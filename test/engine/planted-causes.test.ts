// The figures in docs/causes.md. CAUSES_SEED picks other tables.
import { expect, test } from 'vitest';
import { compareSelects, pinned } from '../support/compare.ts';
import { type Marks, marksOf } from '../support/planted/marking.ts';
import { plantedTable } from '../support/planted/tables.ts';

const SEED = Number(process.env.CAUSES_SEED ?? 1);
const BATCH = 20;

/** By the number of faults. */
const marked: Marks[][] = [[], [], []];
const batches = ([1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 0, 0] as const).map((faults, batch) => ({ faults, batch }));

test.each(batches)(
  'batch $batch, with $faults faults a table, differs',
  { timeout: 120_000 },
  async ({ faults, batch }) => {
    for (let at = 0; at < BATCH; at++) {
      const seed = 1000 * SEED + BATCH * batch + at;
      const table = plantedTable(seed, faults);
      const result = await compareSelects(table.old, table.new, pinned('i'));
      expect([seed, result.error]).toEqual([seed, undefined]);
      const { wrong, missed } = await marksOf(table, result);
      const named = (marks: string[]) => marks.map((mark) => `table ${seed}, ${mark}`);
      marked[faults].push({ wrong: named(wrong), missed: named(missed) });
    }
  },
);

test('95% of the tables get the right causes and slices, under 1% a wrong one, and noise no story', () => {
  const [noise, ...faulty] = marked;
  const isRight = ({ wrong, missed }: Marks) => wrong.length + missed.length === 0;
  const isWrong = ({ wrong }: Marks) => wrong.length > 0;
  const figures = marked.map(
    (some, faults) =>
      `${faults} faults: ${some.length} tables, ${some.filter(isRight).length} right, ${some.filter(isWrong).length} wrong`,
  );
  const slips = marked.flat().flatMap(({ wrong, missed }) => [...wrong.map((mark) => `wrong: ${mark}`), ...missed]);
  const report = [...figures, ...slips].join('\n');
  if (process.env.CAUSES_SEED) process.stdout.write(`${report}\n`);

  const tables = faulty.flat();
  expect(tables.filter(isRight).length / tables.length, report).toBeGreaterThanOrEqual(0.95);
  expect(tables.filter(isWrong).length / tables.length, report).toBeLessThan(0.01);
  expect(noise.filter(isWrong)).toEqual([]);
});
