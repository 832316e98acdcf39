import { chownSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from '@lydell/node-pty';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, isolatedEnv, runCli, scratch, startCli } from '../support/cli.ts';
import { runSql } from '../support/duck.ts';

const ENDLESS = ['endless.duckdb', 'endless.duckdb'];

async function workplace() {
  const [cwd, TMPDIR] = [scratch({ 'a.csv': 'id\n1\n' }), scratch()];
  await runSql('CREATE VIEW t AS SELECT range AS id FROM range(1000000000000)', join(cwd, 'endless.duckdb'));
  const folders = () => readdirSync(TMPDIR).sort();
  const untilFolders = (count) => vi.waitUntil(() => folders().length === count, { timeout: 60_000 });
  return { cwd, env: { TMPDIR }, folders, untilFolders };
}

test.skipIf(process.platform === 'win32').each([[['compare', ...ENDLESS]], [ENDLESS]])(
  'driftscope %j ends as interrupted when its terminal closes',
  async (args) => {
    const { cwd, env, folders, untilFolders } = await workplace();
    const pty = spawn(process.execPath, [CLI, ...args], { cwd, env: isolatedEnv(env), name: 'xterm' });
    const exited = new Promise((resolve) => pty.onExit(resolve));
    pty.onData((text) => text.includes('enter compare') && pty.write('\r'));
    await untilFolders(1);
    pty.destroy();
    expect(await exited).toEqual({ exitCode: 130, signal: 0 });
    expect(folders()).toEqual([]);
  },
);

test("a later run removes a killed run's temporary folder, and no other", async () => {
  const { folders, untilFolders, ...options } = await workplace();
  const start = () => {
    const run = startCli(['compare', ...ENDLESS], options);
    onTestFinished(() => void run.child.kill('SIGKILL'));
    return run;
  };
  start();
  await untilFolders(1);
  const [live] = folders();
  const killed = start();
  await untilFolders(2);
  killed.child.kill('SIGKILL');
  await killed.done;

  const dead = folders().find((name) => name !== live);
  const elsewhere = dead.replace(/-\w{8}-/, '-00000000-');
  const anotherUsers = process.getuid?.() === 0 ? [dead.replace(/\w{6}$/, 'others')] : [];
  for (const name of [elsewhere, ...anotherUsers]) mkdirSync(join(options.env.TMPDIR, name));
  for (const name of anotherUsers) chownSync(join(options.env.TMPDIR, name), 12345, 12345);

  expect((await runCli(['compare', 'a.csv', 'a.csv'], options)).code).toBe(0);
  expect(folders()).toEqual([live, elsewhere, ...anotherUsers].sort());
});
