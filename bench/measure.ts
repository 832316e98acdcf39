import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
export const CLI = here('../dist/cli.js');
export const DUCKDB = here('duckdb.mjs');

export type Timing = { seconds: number; gigabytes: number; stdout: string; code: number };

/** One Node process, from spawn to exit. */
export async function timed(args: string[], options = {}): Promise<Timing> {
  const started = performance.now();
  const child = spawn(process.execPath, ['--require', here('report-memory.cjs'), ...args], {
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    ...options,
  });
  const [stdout, kilobytes, [code]] = await Promise.all([
    text(child.stdout as Readable),
    text(child.stdio[3] as Readable),
    once(child, 'exit'),
  ]);
  return { seconds: (performance.now() - started) / 1000, gigabytes: (Number(kilobytes) * 1024) / 1e9, stdout, code };
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] as number;

/** Takes turns, so that a slow moment of the machine hits all alike, and gives each one's median run. */
export async function inTurns<Name extends string, Result extends { seconds: number }>(
  times: number,
  runs: Record<Name, () => Promise<Result>>,
): Promise<Record<Name, Result>> {
  const results = Object.keys(runs).map((name) => [name as Name, [] as Result[]] as const);
  for (let turn = 0; turn < times; turn++) for (const [name, list] of results) list.push(await runs[name]());
  const middle = (list: Result[]) => list.find(({ seconds }) => seconds === median(list.map((each) => each.seconds)));
  return Object.fromEntries(results.map(([name, list]) => [name, middle(list)])) as Record<Name, Result>;
}

export async function stopwatch(work: () => Promise<unknown>): Promise<{ seconds: number }> {
  const started = performance.now();
  await work();
  return { seconds: (performance.now() - started) / 1000 };
}

export const seconds = ({ seconds: value }: { seconds: number }) =>
  value < 1 ? `${Math.round(value * 1000)} ms` : `${Number(value.toPrecision(3))} s`;
export const ratio = (a: { seconds: number }, b: { seconds: number }) =>
  `${Number((a.seconds / b.seconds).toPrecision(2))}×`;

export function row(...cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function heading(...titles: string[]): void {
  console.log();
  row(...titles);
  row(...titles.map(() => '---'));
}
