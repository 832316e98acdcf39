import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { chooseTables, compareChosen } from '../../src/operations/compare.ts';
import { openPaths } from '../../src/project/open.ts';
import { scratch } from '../support/cli.ts';
import { csv } from '../support/gate.ts';

test.each([
  ['max_scan', { maxScanBytes: 1e9 }, 'past max_scan'],
  ['the timeout', { timeoutSeconds: 5 }, 'were not fetched within 5 s'],
])('an export that passes %s writes no file, and the report stands', async (_, overrides, message) => {
  const [data, folder] = [scratch({ 'a.csv': csv(), 'b.csv': csv(0, 90) }), scratch()];
  const project = await openPaths(join(data, 'a.csv'), join(data, 'b.csv'), { overrides });
  onTestFinished(() => project.close());
  const { signal } = new AbortController();
  const { report, rowsProblem } = await compareChosen(project, await chooseTables(project, undefined, signal), {
    rows: join(folder, 'rows.csv'),
    signal,
    onEvent({ type }) {
      if (type !== 'finished') return;
      project.drivers.old.query = (_sql, context) => {
        context.onScanned?.(2e9);
        return sleep(600_000, { rows: [] }, { signal: context.signal });
      };
    },
  });
  expect([report.tables[0].status, readdirSync(folder)]).toEqual(['FAIL', []]);
  expect(rowsProblem?.message).toContain(message);
});
