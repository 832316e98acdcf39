import { spawnSync } from 'node:child_process';
import { existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from '@lydell/node-pty';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { openPaths, openProject } from '../../src/project/open.ts';
import { CLI, isolatedEnv, runCli, scratch, startCli } from '../support/cli.ts';
import { runSql } from '../support/duck.ts';
import { csv, gateProject, jsonCli, MAYBE_SLOW, SLOW } from '../support/gate.ts';

const pair = () => scratch({ 'a.csv': csv(), 'same.csv': csv(), 'b.csv': csv(3) });

describe('compare', () => {
  test('prints Markdown, and nothing else, with 0 or 1', async () => {
    const cwd = pair();
    expect(await runCli(['compare', 'a.csv', 'same.csv'], { cwd })).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringMatching(/^#.*PASS/),
    });
    expect(await runCli(['compare', 'a.csv', 'b.csv'], { cwd })).toMatchObject({
      code: 1,
      stderr: '',
      stdout: expect.stringMatching(/^#.*FAIL/),
    });
    expect(existsSync(join(cwd, '.driftscope'))).toBe(false);
  });

  test('two rows that trade their values differ', async () => {
    const cwd = scratch({ 'a.csv': 'id,v\n1,1\n2,2\n', 'b.csv': 'id,v\n1,2\n2,1\n' });
    const { code, tables } = await jsonCli(['compare', 'a.csv', 'b.csv'], { cwd });
    expect([code, tables.a.columns[1]]).toMatchObject([1, { name: 'v', differing_rows: 2 }]);
  });

  test('takes --key, --ignore and dates', async () => {
    const args = ['--key', 'id, note', '--ignore', 'amount', '--date-col', 'day', '--until', '2026-01-12'];
    const { code, tables } = await jsonCli(['compare', 'a.csv', 'b.csv', ...args], { cwd: pair() });
    expect(tables.a).toMatchObject({ rows: { old: 20 }, key: { columns: ['id', 'note'], source: 'pinned' } });
    expect(code).toBe(0);
  });

  test('gives 1 whatever the tier', async () => {
    const { cwd } = gateProject({ orders: ['tier: 5', csv(1)] });
    expect(await jsonCli(['compare', '--env', 'local', '--table', 'ORDERS'], { cwd })).toMatchObject({
      code: 1,
      statuses: { orders: 'FAIL' },
    });
  });

  test('takes every table of a folder and a database, or the one named', async () => {
    const cwd = scratch({ 'old/x.csv': csv(), 'old/y.csv': csv(), 'old/lost.csv': csv() });
    await runSql(
      `CREATE TABLE x AS FROM '${cwd}/old/x.csv'; CREATE TABLE Y AS FROM x WHERE id > 1`,
      join(cwd, 'new.duckdb'),
    );
    const compare = (...args) => jsonCli(['compare', 'old', 'new.duckdb', ...args], { cwd });
    expect(await compare()).toMatchObject({ code: 1, statuses: { lost: 'ERROR', x: 'PASS', y: 'FAIL' } });
    expect(await compare('--table', 'x,lost')).toMatchObject({ code: 2, stderr: expect.stringContaining('lost') });
    expect(await jsonCli(['compare', 'old/x.csv', 'new.duckdb'], { cwd })).toMatchObject({
      code: 0,
      statuses: { x: 'PASS' },
    });
  });

  test('--dry-run prints both sides’ SQL', async () => {
    const { code, stdout } = await runCli(['compare', 'a.csv', 'b.csv', '--key', 'id', '--dry-run'], { cwd: pair() });
    expect(stdout).toMatch(/-- a, old side.*SELECT.*-- a, new side.*SELECT/s);
    expect(code).toBe(0);
  });

  test('--output makes its folder and takes the format from the name', async () => {
    const cwd = pair();
    expect(await runCli(['compare', 'a.csv', 'b.csv', '--output', 'out/r.json'], { cwd })).toMatchObject({
      code: 1,
      stdout: '',
    });
    expect(JSON.parse(readFileSync(join(cwd, 'out/r.json'), 'utf8')).tables[0].status).toBe('FAIL');
  });

  test('loads neither the YAML nor the validation library without a config', async () => {
    const coverage = scratch();
    await runCli(['compare', 'a.csv', 'b.csv'], { cwd: pair(), env: { NODE_V8_COVERAGE: coverage } });
    const scripts = readdirSync(coverage).flatMap(
      (name) => JSON.parse(readFileSync(join(coverage, name), 'utf8')).result,
    );
    const chunks = scripts.filter(({ url }) => /^file:.*\/dist\/[^/]+$/.test(url));
    expect(chunks.length).toBeGreaterThan(1);
    for (const { url } of chunks)
      expect(/ZodError|YAMLParseError/.test(readFileSync(new URL(url), 'utf8')), url).toBe(false);
  });

  test('a closed pipe changes no verdict and prints no error', async () => {
    const cli = startCli(['compare', 'a.csv', 'b.csv'], { cwd: pair() });
    cli.child.stdout.destroy();
    expect(await cli.done).toMatchObject({ code: 1, stderr: '' });
  });

  test.runIf(existsSync('/dev/full'))('a report that could not be written is no pass', () => {
    const options = { cwd: pair(), env: isolatedEnv(), stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'] };
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'compare', 'a.csv', 'same.csv'], options);
    expect([status, String(stderr)]).toEqual([2, expect.stringContaining('no space left')]);
  });

  test('on a terminal it shows progress, and Ctrl+C clears it and gives 130', async () => {
    const { cwd } = gateProject({ orders: [`composite_key: [id], ${MAYBE_SLOW}`] });
    const terminal = spawn(process.execPath, [CLI, 'compare', '--table', 'orders'], {
      cwd,
      env: isolatedEnv({ ...SLOW, TERM: 'xterm' }),
    });
    let screen = '';
    terminal.onData((data) => {
      screen += data;
    });
    const ended = new Promise((resolve) => terminal.onExit(resolve));
    await vi.waitFor(() => expect(screen).toMatch(/\d+ s · orders: \d+%/), { timeout: 100_000 });
    terminal.write('\x03');
    expect(await ended).toMatchObject({ exitCode: 130 });
    await vi.waitFor(() => expect(screen).toContain('\x1b[2Kdriftscope: Interrupted.'), { timeout: 100_000 });
  });
});

test.each([
  [['comapre', 'a.csv', 'b.csv'], /comapre.*Did you mean "?compare/s],
  [['trcae', 'a.csv'], /trcae.*Did you mean "?trace/s],
  [['compare'], /needs two paths/],
  [['compare', 'a.csv'], /needs two paths/],
  [['compare', 'a.csv', 'b.csv', 'c.csv'], /too many arguments/],
  [['compare', 'a.csv', 'no\x1b[2Jsuch.csv'], /no\\u001b\[2Jsuch.csv/],
  [['compare', 'a.csv', 'b.csv', '--tolerence', '1'], /unknown option.*--tolerance/s],
  [['compare', 'a.csv', 'b.csv', '--tolerance', ''], /must be a number/],
  [['compare', 'a.csv', 'b.csv', '--format', 'pdf'], /md, json, junit, html/],
  [['compare', 'a.csv', 'b.csv', '--since', '2026-02-30'], /must be a date/],
  [['compare', 'a.csv', 'b.csv', '--since', '2026-02-01'], /need a date column/],
  [['compare', 'a.csv', 'b.csv', '--since', '2026-02-01', '--until', '2026-02-01'], /must be later/],
  [['compare', 'a.csv', 'b.csv', '--output', './b.csv'], /would overwrite one of the inputs/],
  [['compare', 'a.csv', 'b.csv', '--env', 'prod'], /either two paths or --env/],
  [['run'], /no driftscope.yml here.*driftscope init/],
  [['--config', 'nope.yml', 'run'], /nope.yml does not exist/],
])('%j is status 2 with a plain message', async (args, message) => {
  const { code, stdout, stderr } = await runCli(args, { cwd: pair() });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
});

test('--version and --help are status 0', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  expect(await runCli(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await runCli(['run', '--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('--resume') });
});

describe('a key pinned on two paths', () => {
  afterEach(() => vi.restoreAllMocks());

  async function pinIn(cwd, paths, key, table?) {
    vi.spyOn(process, 'cwd').mockReturnValue(cwd);
    const project = await openPaths(...paths);
    await project.save([{ kind: 'pin', table: table ?? project.onlyTable, key }]);
    await project.close();
    vi.restoreAllMocks();
  }

  test('is used for those paths from then on, and for no others', async () => {
    const cwd = pair();
    await pinIn(cwd, ['a.csv', 'b.csv'], ['id', 'note']);
    await pinIn(cwd, ['same.csv', 'b.csv'], ['id', 'day']);
    const keyOf = async (...args) =>
      Object.values((await jsonCli(args, { cwd })).tables).map(({ key }) => `${key.source} ${key.columns}`);
    expect(await keyOf('compare', 'a.csv', 'b.csv')).toEqual(['pinned id,note']);
    expect(await keyOf('compare', 'same.csv', 'b.csv')).toEqual(['pinned id,day']);
    expect(await keyOf('compare', 'a.csv', 'same.csv')).toEqual(['guessed id']);
    expect(await keyOf('run')).toEqual(['pinned id,note']);
  });

  test('goes to the environment that holds those files', async () => {
    const project = gateProject({ orders: ['tier: 2'] });
    const config = project.read('driftscope.yml');
    await pinIn(project.cwd, ['old/orders.csv', 'new/orders.csv'], ['id']);
    expect(project.read('driftscope.yml')).toBe(config.replace('tier: 2', '$&, composite_key: [id]'));
  });

  test('leaves the nightly run of an existing config as it was', async () => {
    const project = gateProject({ orders: ['composite_key: [id]'] });
    project.write('loose.csv', csv());
    await pinIn(project.cwd, ['loose.csv', 'old/orders.csv'], ['id']);
    const { code, statuses } = await project.run();
    expect({ code, statuses }).toEqual({ code: 0, statuses: { orders: 'PASS' } });
  });
});

test('several environments need --env, except in the explorer', async () => {
  const side = '{ type: files, path: . }';
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a variable of the config
  const unset = '{ type: files, path: "${DRIFTSCOPE_TEST_UNSET}" }';
  const text = `version: 1\nenvironments:\n${[unset, side, side].map((old, index) => `  e${index}: { old: ${old}, new: ${side} }\n`).join('')}`;
  const config = join(scratch({ 'c.yml': text }), 'c.yml');
  await expect(openProject({ config })).rejects.toThrow('Choose one with --env: e0, e1, e2');
  expect((await openProject({ config, preferEnv: () => 'e2' })).environment).toBe('e2');
  const project = await openProject({ config, preferEnv: () => 'gone' });
  expect(project.environment).toBe('e1');
  await expect(project.switchTo('e0')).rejects.toThrow('DRIFTSCOPE_TEST_UNSET');
});
