import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from 'vitest';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

let root: string | undefined;
afterAll(() => root && rmSync(root, { recursive: true, force: true }));

/** A new folder holding `files` (relative path to content), removed when the test file ends. */
export function scratch(files: Record<string, string | Buffer> = {}) {
  root ??= realpathSync(mkdtempSync(join(tmpdir(), 'driftscope-test-')));
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Those by which a machine or a CI job could sign in to Databricks. */
export const IDENTITY_VARIABLES = /^(DATABRICKS|ARM|AZURE|IDENTITY|IMDS|MSI|GOOGLE|ACTIONS_ID)_|^SYSTEM_ACCESSTOKEN$/;

/** An environment with a home of its own and none of the developer's warehouse settings. */
export function isolatedEnv(extra: Record<string, string | undefined> = {}, home = scratch()) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(AWS_|XDG_|CI$)/.test(name) && !IDENTITY_VARIABLES.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
    DATABRICKS_TELEMETRY_DISABLED: '1',
    ...extra,
  };
}

type CliOptions = { cwd?: string; env?: Record<string, string | undefined>; home?: string; input?: string };
export type CliResult = { code: number | null; signal: string | null; stdout: string; stderr: string };

/** Starts the built CLI. `output` grows as it runs; `done` resolves when it has ended. */
export function startCli(args: string[], { cwd = scratch(), env, home, input = '' }: CliOptions = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: isolatedEnv(env, home) });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const done = new Promise<CliResult>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
  });
  return { child, output, done };
}

export function runCli(args: string[], options: CliOptions = {}) {
  return startCli(args, options).done;
}

/** The exit code, beside the fields of what the command printed as JSON. */
export async function runJson(args: string[], options: CliOptions = {}) {
  const { code, stdout, stderr } = await runCli([...args, '--format', 'json'], options);
  expect(stdout, stderr).not.toBe('');
  return { code, ...JSON.parse(stdout) };
}
