import { appendFileSync, existsSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { runToResume } from '../../src/history/choose.ts';
import { openReport, readSavedResult } from '../../src/history/open.ts';
import { pruneHistory } from '../../src/history/prune.ts';
import { startRecording } from '../../src/history/recorder.ts';
import { readHistory, readRun, trendsIn } from '../../src/history/runs.ts';
import { scratch, startCli } from '../support/cli.ts';
import { csv, gateProject, jsonCli, MAYBE_SLOW, SLOW, untilSaid } from '../support/gate.ts';
import { nightlyReport, tableResult } from '../support/results.ts';

const KEY = 'composite_key: [id]';
const scopeOf = (cwd, environment = 'local') => ({ configPath: join(cwd, 'driftscope.yml'), environment });

/** A run stopped by `signal` with `good` and `bad` finished and `slow` in flight. */
async function stoppedRun(signal) {
  const project = gateProject({ good: [KEY], bad: [KEY, csv(3)], slow: [`${KEY}, ${MAYBE_SLOW}`], last: [KEY] });
  const cli = startCli(['run', '--concurrency', '1'], { cwd: project.cwd, env: SLOW });
  await untilSaid(cli, /FAIL +bad/);
  cli.child.kill(signal);
  return { project, stopped: await cli.done };
}

test.each(['SIGKILL', 'SIGINT', 'SIGTERM', 'SIGHUP'])('--resume finishes a run ended by %s', async (signal) => {
  const { project, stopped } = await stoppedRun(signal);
  expect(stopped.code ?? stopped.signal).toBe(signal === 'SIGKILL' ? signal : 130);
  expect(stopped.stderr).not.toContain('without waiting');
  appendFileSync(join(project.runFolders()[0], 'run.jsonl'), '{"index":2,"at":"20');
  // Were it compared again, it would fail.
  project.write('new/good.csv', csv(1));
  const { code, statuses, stderr } = await project.run(['--resume']);
  expect(statuses).toEqual({ good: 'PASS', bad: 'FAIL', slow: 'PASS', last: 'PASS' });
  expect(stderr.match(/kept from before/g)).toHaveLength(2);
  expect(code).toBe(1);
  expect((await readHistory(scopeOf(project.cwd))).runs).toMatchObject([{ finished: true }]);
});

test.each([
  ['other options', ['--tolerance', '0.5'], () => {}],
  ['--mask', ['--mask'], () => {}],
  [
    'another config',
    [],
    (project) =>
      project.write('driftscope.yml', project.read('driftscope.yml').replace('good: { ', '$&ignore: [note], ')),
  ],
  ['a damaged result', [], (project) => writeFileSync(join(project.runFolders()[0], '0.json'), '{"name":')],
])('--resume compares again after %s', async (_, args, change) => {
  const { project } = await stoppedRun('SIGKILL');
  project.write('new/good.csv', csv(1));
  change(project);
  expect((await project.run(['--resume', ...args])).statuses.good).toBe('FAIL');
});

test('--resume takes nothing from before a damaged run', async () => {
  const { project } = await stoppedRun('SIGKILL');
  project.write('new/good.csv', csv(1));
  await project.run(['--table', 'good']);
  writeFileSync(join(project.runFolders()[1], 'run.jsonl'), '');
  expect((await project.run(['--resume'])).statuses.good).toBe('FAIL');
});

test('--resume takes nothing from a run that finished', async () => {
  const project = gateProject({ orders: [KEY] });
  await project.run();
  project.write('new/orders.csv', csv(1));
  expect(await project.run(['--resume'])).toMatchObject({ code: 1, stderr: expect.stringContaining('starts afresh') });
});

test('--failed reruns what did not pass, and summaries say what changed', async () => {
  const project = gateProject({ good: [KEY], mends: [KEY, csv(30)], heals: [`tier: 2, ${KEY}`, csv(1)] });
  await project.run();
  project.write('new/mends.csv', csv(2));
  project.write('new/heals.csv', csv());
  const second = await project.run(['--failed']);
  expect(second.statuses).toEqual({ mends: 'FAIL', heals: 'PASS' });
  expect(second.tables.mends.change).toEqual({ kind: 'better', text: '30% → 2%' });
  expect(second.stderr).toContain('fixed: heals (1% → PASS)');

  project.write('new/mends.csv', csv());
  expect((await project.run(['--failed'])).statuses).toEqual({ mends: 'PASS' });
  expect(await project.run(['--failed'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('nothing to rerun'),
  });
  const { runs } = await readHistory(scopeOf(project.cwd));
  expect(
    trendsIn(runs)
      .get('mends')
      .map(({ drift }) => drift.share),
  ).toEqual([0.3, 0.02, 0]);
});

test('only a result with the same settings is fixed, and the folder it is run from is no setting', async () => {
  const project = gateProject({ orders: [KEY] });
  await project.run();
  project.write('new/orders.csv', csv(1));
  const { tables } = await jsonCli(['run'], { cwd: join(project.cwd, 'old') });
  expect(tables.orders.change).toEqual({ kind: 'new', text: 'PASS → 1%' });
  expect((await project.run(['--ignore', 'amount'])).tables.orders.change).toBeUndefined();
  expect((await project.run(['--tolerance', '0'])).tables.orders.change.text).toBe('PASS → 1%, under other settings');
  project.write('new/orders.csv', csv());
  expect((await project.run()).tables.orders.change).toEqual({ kind: 'fixed', text: '1% → PASS' });
});

test('runs at once each keep a whole record, private and out of version control', async () => {
  const project = gateProject({ a: [KEY], b: [KEY, csv(1)] });
  const results = await Promise.all([project.run(), project.run(), project.run()]);
  expect(results.map(({ code }) => code)).toEqual([1, 1, 1]);
  expect(project.runFolders()).toHaveLength(3);
  for (const folder of project.runFolders()) {
    expect((await openReport(folder)).tables.map(({ status }) => status)).toEqual(['PASS', 'FAIL']);
  }
  const history = join(project.cwd, '.driftscope');
  for (const name of ['.', ...readdirSync(history, { recursive: true })]) {
    expect(statSync(join(history, name)).mode & 0o077).toBe(0);
  }
  expect(project.read('.driftscope/.gitignore')).toBe('*\n');
});

test('a history that cannot be written costs no verdict', async () => {
  const project = gateProject({ a: [KEY] });
  project.write('.driftscope', 'a file in the way');
  expect(await project.run()).toMatchObject({
    code: 0,
    statuses: { a: 'PASS' },
    stderr: expect.stringContaining('goes on unsaved'),
  });
});

test('--mask keeps values out of the saved run', async () => {
  const project = gateProject({ a: [KEY, csv().replace('note 1', 'hunter2')] });
  await project.run(['--mask']);
  const saved = await openReport(project.runFolders()[0]);
  expect(saved.tables[0].status).toBe('FAIL');
  expect(JSON.stringify(saved)).not.toContain('hunter2');
});

function record(scope, { finished = true, started_at = new Date().toISOString() } = {}) {
  const recorder = startRecording(scope, {
    started_at,
    sides: { old: 'a', new: 'b' },
    tables: ['t', 'u'],
    whole: true,
  });
  recorder.record({ result: tableResult('t'), point: { at: started_at, status: 'PASS' }, settings: '' });
  if (finished) recorder.finish();
}

test('pruning spares other environments and a run that may still be going', async () => {
  const cwd = scratch();
  const [local, prod] = [scopeOf(cwd), scopeOf(cwd, 'prod')];
  record(prod);
  record(local, { finished: false });
  const [going] = (await readHistory(local)).runs;
  for (let count = 0; count < 4; count++) record(local);
  await pruneHistory(local, 2);
  expect((await readHistory(local)).runs.filter(({ finished }) => finished)).toHaveLength(2);
  expect((await readHistory(prod)).runs).toHaveLength(1);
  expect(existsSync(going.path)).toBe(true);
  utimesSync(going.path, 0, 0);
  await pruneHistory(local, 1);
  expect(existsSync(going.path)).toBe(false);
});

test('a run killed days ago is not resumed', async () => {
  const scope = scopeOf(scratch());
  record(scope, { finished: false, started_at: '2026-02-09T06:00:00.000Z' });
  const { runs } = await readHistory(scope);
  expect(runToResume(runs, Date.parse('2026-02-10T05:00:00Z'))).toBe(runs[0]);
  expect(runToResume(runs, Date.parse('2026-02-10T07:00:00Z'))).toBeUndefined();
});

describe('opening', () => {
  test('a saved run in format 1', async () => {
    const report = await openReport(fileURLToPath(new URL('../fixtures/run-v1', import.meta.url)));
    expect(report.tables.map(({ name, status }) => [name, status])).toEqual([
      ['good', 'PASS'],
      ['bad', 'FAIL'],
    ]);
    expect(report.tables[1].columns.find(({ name }) => name === 'amount').differing_rows).toBe(3);
  });

  test('one table of a run, with its rows on its point', async () => {
    const project = gateProject({ Orders: [KEY, csv(3, 90)], fees: [KEY] });
    const { tables } = await project.run();
    const { runs } = await readHistory(scopeOf(project.cwd));
    expect(trendsIn(runs).get('orders')).toMatchObject([
      { rows: { old: 100, new: 90 }, drift: { damage: expect.any(Number) } },
    ]);
    expect(await readSavedResult(runs[0], 'orders')).toMatchObject({ name: 'Orders', columns: tables.Orders.columns });
    writeFileSync(join(runs[0].path, `${runs[0].tables.indexOf('fees')}.json`), '{');
    expect(await readSavedResult(runs[0], 'fees')).toMatchObject({
      status: 'ERROR',
      error: expect.stringContaining('damaged'),
    });
  });

  test("one table of the first release's run, whose points have no rows", async () => {
    const run = await readRun(fileURLToPath(new URL('../fixtures/run-v1', import.meta.url)));
    expect(trendsIn([run]).get('bad')).toMatchObject([{ status: 'FAIL', rows: undefined }]);
    expect(await readSavedResult(run, 'bad')).toEqual((await openReport(run.path)).tables[1]);
  });

  test('a table that a run did not get to is no pass', async () => {
    const scope = scopeOf(scratch());
    record(scope, { finished: false });
    const [{ path }] = (await readHistory(scope)).runs;
    expect((await openReport(join(path, 'run.jsonl'))).tables.map(({ status }) => status)).toEqual(['PASS', 'ERROR']);
  });

  const json = JSON.stringify(nightlyReport(), null, 2);
  test('a JSON report, as Windows saves it', async () => {
    const path = join(scratch({ 'r.json': `\uFEFF${json.replaceAll('\n', '\r\n')}` }), 'r.json');
    expect(await openReport(path)).toEqual(nightlyReport());
  });

  test.each([
    ['r.json', json.slice(0, 500), /damaged, cut short/],
    ['r.json', json.replace('"PASS"', '"FINE"'), /tables.0.status is missing or wrong/],
    ['r.json', json.replace('"version": 1', '"version": 2'), /newer driftscope/],
    ['r.json', 'null', /not a driftscope report/],
    ['run.jsonl', 'garbage\n', /damaged at line 1/],
    ['run.jsonl', '{"version":2}\n', /newer driftscope/],
  ])('a bad %s names its fault (%#)', async (name, text, message) => {
    await expect(openReport(join(scratch({ [name]: text }), name))).rejects.toThrow(message);
  });

  test('a damaged run does not stop the next', async () => {
    const project = gateProject({ a: [KEY] });
    await project.run();
    writeFileSync(join(project.runFolders()[0], 'run.jsonl'), '\0\0\n');
    expect(await project.run(['--resume'])).toMatchObject({ code: 0, statuses: { a: 'PASS' } });
  });
});
