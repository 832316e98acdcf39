// --failed skips a table only on the word of a whole, saved PASS under the same settings.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { csv, gateProject } from '../support/gate.ts';

const SETTINGS = 'composite_key: [id], date_col: day';

const editConfig = (project, from, to) =>
  project.write('driftscope.yml', project.read('driftscope.yml').replace(from, to));
const lastJournal = (project) => join(project.runFolders().at(-1), 'run.jsonl');

test.each([
  [['--since', '2062-01-01']],
  [['--since', '2026-01-15']],
  [['--ignore', 'amount']],
  [['--sample', '0.05']],
  [['--tolerance', '0.5']],
])('a run with %j fixes nothing', async (args) => {
  const project = gateProject({ orders: [SETTINGS, csv().replace('\n1,10,', '\n1,10.5,')] });
  expect((await project.run()).code).toBe(1);
  const loosened = await project.run(args);
  expect(loosened.statuses.orders).not.toBe('FAIL');
  expect(loosened.stderr + loosened.stdout).not.toMatch(/fixed|better/);
  expect(await project.run(['--failed'])).toMatchObject({ code: 1, statuses: { orders: 'FAIL' } });
});

test.each([
  ['emptied', (path) => writeFileSync(path, '')],
  ['removed', (path) => rmSync(path)],
  ['cut after its header', (path) => writeFileSync(path, `${readFileSync(path, 'utf8').split('\n')[0]}\n`)],
  ['garbled', (path) => writeFileSync(path, readFileSync(path, 'utf8').replace('"FAIL"', '"FA'))],
])('a journal that was %s does not bring back the pass before it', async (_, damage) => {
  const project = gateProject({ orders: [SETTINGS] });
  await project.run();
  project.write('new/orders.csv', csv(1));
  await project.run();
  damage(lastJournal(project));
  expect((await project.run(['--failed'])).code).toBe(1);
  project.write('new/orders.csv', csv());
  await project.run();
  expect(await project.run(['--failed'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('nothing to rerun'),
  });
});

test.each([
  ['its result is gone', (project) => rmSync(join(project.runFolders()[0], '0.json'))],
  ['its settings have changed', (project) => editConfig(project, 'date_col: day', 'tolerance: 0')],
  ['it has failed under other settings since', (project) => project.run(['--tolerance', '0'])],
])('a pass does not count when %s', async (_, change) => {
  const project = gateProject({ orders: [SETTINGS], other: [SETTINGS] });
  await project.run();
  project.write('new/orders.csv', csv(1));
  await change(project);
  const { code, statuses } = await project.run(['--failed']);
  expect([code, statuses]).toEqual([1, { orders: 'FAIL' }]);
});

test('a table that was never run has not passed', async () => {
  const project = gateProject({ first: [SETTINGS], added: [SETTINGS, csv(1)] });
  await project.run(['--table', 'first']);
  const { code, statuses } = await project.run(['--failed']);
  expect([code, statuses]).toEqual([1, { added: 'FAIL' }]);
});

test('a waived table is run again, so its waiver can expire', async () => {
  const waiver = 'waivers: [{ column: amount, reason: Known, ceiling: 1, expires: 2999-01-01 }]';
  const project = gateProject({ orders: [`${SETTINGS}, ${waiver}`, csv(1)] });
  await project.run();
  expect((await project.run(['--failed'])).statuses).toEqual({ orders: 'WARN' });
  editConfig(project, '2999', '2020');
  expect((await project.run(['--failed'])).code).toBe(1);
});

test('a pass from --pin counts, and no format calls nothing to rerun an error', async () => {
  const project = gateProject({ orders: ['tier: 1'] });
  await project.run(['--pin']);
  for (const format of ['md', 'html', 'junit', 'json']) {
    const { code, stdout, stderr } = await runCli(['run', '--failed', '--format', format], { cwd: project.cwd });
    expect([code, stderr]).toEqual([0, expect.stringContaining('nothing to rerun')]);
    expect(stdout).not.toMatch(/ERROR|errors="[1-9]/);
  }
});
