// The package as a user gets it: packed, unpacked into node_modules, and used from plain Node and from TypeScript.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { isolatedEnv, scratch } from '../support/cli.ts';
import { csv, gateProject } from '../support/gate.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const { cwd, write } = gateProject({ orders: ['composite_key: [id], ignore: [amount]', csv(3)] });

beforeAll(() => {
  // Packing builds afresh, which must not take dist/ from under the other tests.
  const copy = scratch();
  for (const name of ['src', 'scripts', 'schemas', 'package.json', 'tsconfig.json', 'tsconfig.types.json'])
    cpSync(join(root, name), join(copy, name), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
  const packed = execFileSync('npm', ['pack', '--silent', '--offline'], { cwd: copy, encoding: 'utf8' });
  const installed = join(cwd, 'node_modules/driftscope');
  mkdirSync(installed, { recursive: true });
  execFileSync('tar', ['-xzf', join(copy, packed.trim()), '--strip-components=1', '-C', installed]);
  for (const name of Object.keys(JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8')).dependencies)) {
    mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true });
    symlinkSync(join(root, 'node_modules', name), join(cwd, 'node_modules', name));
  }
});

/** Runs a module that must end by itself, print only what it logs, and leave no temporary file. */
function node(source: string) {
  write('main.mjs', source);
  const temporary = scratch();
  const env = isolatedEnv({ TMPDIR: temporary });
  const ended = spawnSync(process.execPath, ['main.mjs'], { cwd, env, encoding: 'utf8', timeout: 60_000 });
  expect(ended).toMatchObject({ status: 0, stderr: '' });
  expect(readdirSync(temporary)).toEqual([]);
  return JSON.parse(ended.stdout);
}

test('importing it changes nothing in the process', () => {
  const [before, after] = node(`
    const state = () => ({
      listeners: process.eventNames().map((name) => [String(name), process.listenerCount(name)]),
      env: { ...process.env },
      globals: Reflect.ownKeys(globalThis).map(String),
    });
    const before = state();
    await import('driftscope');
    console.log(JSON.stringify([before, state()]));`);
  expect(after).toEqual(before);
});

test('calls are silent, take no signal, and use the nearest config only when asked', () => {
  const seen = node(`
    import { readdirSync } from 'node:fs';
    import { compare, exitStatus, Problem, run } from 'driftscope';
    const signals = [];
    process.on('newListener', (name) => String(name).startsWith('SIG') && signals.push(name));
    const sides = { old: 'old/orders.csv', new: 'new/orders.csv' };
    const statuses = [
      (await compare({ ...sides, key: ['id'], rows: 'rows.parquet' })).status,
      (await compare({ ...sides, config: 'driftscope.yml' })).status,
      exitStatus(await run()),
      await compare({ ...sides, keys: [] }).catch((error) => error instanceof Problem),
    ];
    console.log(JSON.stringify({ statuses, signals, code: process.exitCode, left: readdirSync(process.env.TMPDIR) }));`);
  expect(seen).toEqual({ statuses: ['FAIL', 'PASS', 0, true], signals: [], left: [] });
});

test('its command traces by column with the parser that it bundles', () => {
  const cli = join(cwd, 'node_modules/driftscope/dist/cli.js');
  const demo = scratch();
  const driftscope = (...args: string[]) =>
    spawnSync(process.execPath, [cli, ...args], { cwd: demo, env: isolatedEnv(), encoding: 'utf8' });
  driftscope('demo', '--dir', '.', '--no-ui');
  expect(driftscope('trace', 'int_feedback_window')).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining('in step `windows`'),
  });
});

test('its types take right options and refuse wrong ones', () => {
  const right = [
    "import { compare, exitStatus, run, type TableResult } from 'driftscope';",
    "const settings = { ignore: ['a'], columns: { price: { tolerance: 0.1 } }, max_scan: '1GB' } as const;",
    "const table: TableResult = await compare({ old: 'a', new: { type: 'duckdb', path: 'b' }, key: ['id'], ...settings });",
    'export const count: number | undefined = table.columns[0]?.differing_rows;',
    "exitStatus(await run({ env: 'prod', exact: true, onEvent: (e) => e.type === 'progress' && e.fraction }));",
  ];
  const wrong = [
    "compare({ old: 'a', new: 'b', tolerence: 1 });",
    "compare({ old: 'a', new: 'b', tolerance: '1' });",
    "compare({ old: 'a', new: { type: 'athena' } });",
    "compare({ old: 'a' });",
    "run({ tiers: ['1'] });",
    "table.status === 'OK';",
  ];
  writeFileSync(join(cwd, 'consumer.mts'), [...right, ...wrong].join('\n'));
  const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', '--pretty', 'false'];
  const { stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), [...options, 'consumer.mts'], {
    cwd,
    encoding: 'utf8',
  });
  expect(stdout.match(/^\S+?\(\d+/gm), stdout).toEqual(wrong.map((_, at) => `consumer.mts(${right.length + at + 1}`));
});
