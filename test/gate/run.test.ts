import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, isolatedEnv, runCli, startCli } from '../support/cli.ts';
import { csv, gateProject, jsonCli, MAYBE_SLOW, SLOW, untilSaid } from '../support/gate.ts';
import { explorer } from '../ui/support.ts';

const KEY = 'composite_key: [id]';

test('tables run by tier, and only a blocking one fails the run', async () => {
  const project = gateProject({
    late: [`tier: 3, ${KEY}`, csv(3)],
    broken: [`tier: 2, ${KEY}`],
    first: [`tier: 1, ${KEY}`],
  });
  rmSync(join(project.cwd, 'new/broken.csv'));
  const { code, statuses, stderr } = await project.run(['--concurrency', '1']);
  expect(Object.entries(statuses)).toEqual([
    ['first', 'PASS'],
    ['broken', 'ERROR'],
    ['late', 'WARN'],
  ]);
  expect(stderr).toMatch(/^PASS +first.*\nERROR +broken.*\n.*\nWARN +late/);
  expect(stderr).toMatch(
    /Tier +PASS +WARN +FAIL +TIMEOUT +ERROR\n1 +1 +0 +0 +0 +0\n2 +0 +0 +0 +0 +1\n3 +0 +1 +0 +0 +0\n/,
  );
  expect(code).toBe(0);
});

test('a timeout is status 2 and stops no other table, and a difference wins over it', async () => {
  const project = gateProject({
    slow: [`${KEY}, timeout: 0.3, ${MAYBE_SLOW}`],
    fine: [KEY],
    bad: [`tier: 2, blocking: true, ${KEY}`, csv(1)],
  });
  expect(await project.run(['--tier', '1'], SLOW)).toMatchObject({
    code: 2,
    statuses: { slow: 'TIMEOUT', fine: 'PASS' },
  });
  expect(await project.run([], SLOW)).toMatchObject({ code: 1, statuses: { slow: 'TIMEOUT', bad: 'FAIL' } });
});

test.each([
  [['--tier', '4'], /No table is in tier 4/],
  [['--table', 'ordrs'], /no table "ordrs". Did you mean "orders"/],
  [['--table', 'orders', '--tier', '2'], /No named table is in tier 2/],
  [['--failed'], /needs an earlier run/],
  [['--since', '2026-01-01'], /need a date column/],
  [['--env', 'prod'], /no environment "prod". It has: local/],
])('selecting nothing is no pass: %j', async (args, message) => {
  const { code, stdout, stderr } = await gateProject({ orders: [KEY] }).run(args);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(message);
});

test('a config with no tables is no pass', async () => {
  const { code, stderr } = await gateProject({}).run();
  expect([code, stderr]).toEqual([2, expect.stringContaining('has no tables to run')]);
});

test('a guessed key cannot pass the gate until --pin writes it', async () => {
  const twice = csv() + csv().split('\n').slice(1).join('\n');
  const project = gateProject({ orders: ['tier: 1'], copies: ['tier: 2', twice] });
  project.write('old/copies.csv', twice);
  const config = project.read('driftscope.yml');
  const first = await project.run();
  expect(first).toMatchObject({ code: 2, statuses: { orders: 'ERROR', copies: 'PASS' } });
  expect(first.tables.orders.error).toContain('[id]');

  const pinning = await project.run(['--pin']);
  expect(pinning).toMatchObject({ code: 0, tables: { orders: { status: 'PASS', key: { source: 'pinned' } } } });
  expect(pinning.stderr).toMatch(/Did not pin .* for copies: it is not unique/);
  expect(project.read('driftscope.yml')).toBe(config.replace('{ tier: 1 }', `{ tier: 1, ${KEY} }`));
  expect((await project.run()).code).toBe(0);
});

test.skipIf(process.platform === 'win32')('a disk that fills while pinning leaves the config whole', () => {
  const project = gateProject({ orders: ['tier: 1'] }, `# ${'long '.repeat(40_000)}`);
  const config = project.read('driftscope.yml');
  // A limit on file size cuts a write short just as a full disk does.
  const limited = ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, CLI, 'run', '--pin'];
  const { status, stderr } = spawnSync('sh', limited, { cwd: project.cwd, env: isolatedEnv(), encoding: 'utf8' });
  expect(stderr).toMatch(/No key was pinned. Could not write .*driftscope.yml: file too large/);
  expect(status).toBe(2);
  expect(project.read('driftscope.yml')).toBe(config);
});

test('a waiver covers its column up to its ceiling and date, and nothing else', async () => {
  const waiver = (terms) => `${KEY}, waivers: [{ column: amount, reason: Known rounding, ${terms} }]`;
  const valid = waiver('ceiling: 3, expires: 2999-01-01');
  const project = gateProject({
    within: [valid, csv(3)],
    above: [valid, csv(4)],
    expired: [waiver('ceiling: 3, expires: 2020-01-01'), csv(3)],
    beside: [valid, csv(3).replace('note 1', 'other')],
    lost: [valid, csv(3, 99)],
    keys: [`${KEY}, waivers: [{ reason: Late rows, ceiling: 2%, expires: 2999-01-01 }]`, csv(0, 102)],
  });
  expect((await project.run()).statuses).toEqual({
    within: 'WARN',
    above: 'FAIL',
    expired: 'FAIL',
    beside: 'FAIL',
    lost: 'FAIL',
    keys: 'WARN',
  });
  const { cwd } = project;
  expect(await runCli(['run', '--table', 'within,keys'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Known rounding'),
  });
  expect(await runCli(['compare', '--table', 'within'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Known rounding'),
  });
});

test('a sample and a range of dates are said, and a table with no date column is compared whole', async () => {
  const project = gateProject({ sampled: [`${KEY}, sample: 0.5`], dated: [`${KEY}, date_col: day`] });
  const { tables, stderr } = await project.run(['--since', '2026-01-15']);
  expect(tables.dated.rows).toEqual({ old: 50, new: 50 });
  expect(tables.sampled).toMatchObject({
    status: 'PASS',
    sample: 0.5,
    notes: expect.arrayContaining([expect.stringContaining('no date_col')]),
  });
  expect(stderr).toContain('Sampled: sampled');
});

test('--dry-run prints SQL and saves no run', async () => {
  const { cwd } = gateProject({ orders: [KEY, csv(1)] });
  const { code, stdout } = await runCli(['run', '--dry-run'], { cwd });
  expect(code).toBe(0);
  expect(stdout).toMatch(/-- orders, old side.*SELECT.*-- orders, new side.*SELECT/s);
  expect(existsSync(join(cwd, '.driftscope'))).toBe(false);
});

test('the config is found from a folder below, with paths relative to the file', async () => {
  const { cwd } = gateProject({ orders: [KEY] });
  expect(await jsonCli(['run'], { cwd: join(cwd, 'old') })).toMatchObject({ code: 0, statuses: { orders: 'PASS' } });
});

test('a watch shows the gap closing and ends when the tables pass', async () => {
  const project = gateProject({ orders: [KEY, csv(30)], fine: [KEY] });
  const cli = startCli(['run', '--watch', '--interval', '0.05'], { cwd: project.cwd });
  await untilSaid(cli, 'Round 1: 1 table failing');
  project.write('new/orders.csv', csv(2));
  await untilSaid(cli, /orders: .*→ 2%/);
  project.write('new/orders.csv', csv());
  const { code, stderr } = await cli.done;
  expect(stderr).toMatch(/orders: .*→ PASS/);
  expect(stderr).not.toMatch(/fine: .*→/);
  expect([code, project.runFolders().length]).toEqual([0, 1]);
});

test('memory stays flat over 100 watch rounds', async () => {
  const project = gateProject({ orders: [KEY, csv(30)] });
  project.write(
    'probe.cjs',
    `const write = process.stderr.write.bind(process.stderr);
     process.stderr.write = (text, ...rest) => {
       if (/^Round (30|100):/.test(text)) { gc(); write('heap ' + process.memoryUsage().heapUsed + '\\n'); }
       return write(text, ...rest);
     };`,
  );
  const env = { NODE_OPTIONS: '--expose-gc --require ./probe.cjs' };
  const { code, stderr } = await project.run(['--rounds', '100', '--interval', '0.001'], env);
  const [early, late] = [...stderr.matchAll(/^heap (\d+)/gm)].map(([, bytes]) => Number(bytes));
  expect(code).toBe(1);
  expect(stderr).not.toContain('Warning');
  expect(late - early).toBeLessThan(2e6);
});

test.each([[[]], [['-o', 'report.md']]])('a terminal shows the counts by tier once, with %j', async (args) => {
  const { cwd } = gateProject({ first: [`tier: 1, ${KEY}`], second: [`tier: 2, ${KEY}`, csv(3)] });
  const terminal = explorer(['run', ...args], { cwd });
  expect(await terminal.exited).toBe(0);
  expect(terminal.output.match(/Tier[ |]+PASS/g)).toHaveLength(1);
  expect(terminal.output).not.toContain('details>');
});
