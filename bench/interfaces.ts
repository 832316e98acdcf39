// The explorer, the drill-down and `run`, each beside its own baseline.
import assert from 'node:assert';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openDriver } from '../src/adapters/registry.ts';
import { createComparison } from '../src/comparison/comparison.ts';
import { onBoth } from '../src/model/sides.ts';
import { TerminalSession } from '../test/support/terminal.ts';
import { columnsOf, FOLDER, fileOf, type Shape, tall, wide } from './data.ts';
import { CLI, heading, inTurns, ratio, row, seconds, stopwatch, timed } from './measure.ts';

type Time = { seconds: number };
const against = (what: string, time: Time, baseline: string, other: Time) =>
  row(what, seconds(time), `${baseline}: ${seconds(other)}`, ratio(time, other));

export const pathsOf = async (shape: Shape, variant: 'agree' | 'drift') => [
  await fileOf(shape, 'old'),
  await fileOf(shape, variant),
];

/** The seconds from the start of a program in a terminal until each thing shows. A key may follow a thing. */
export async function shows(
  args: string[],
  things: (string | RegExp | [string, string])[],
  options = {},
): Promise<Time[]> {
  const started = performance.now();
  const terminal = new TerminalSession(args, options);
  const times = [];
  for (const [thing, key] of things.map((each) => (Array.isArray(each) ? each : [each]))) {
    await terminal.waitFor(thing);
    times.push({ seconds: (performance.now() - started) / 1000 });
    if (key) terminal.press(key);
  }
  await terminal.close();
  return times;
}

async function start(): Promise<void> {
  const paths = await pathsOf(tall(1000), 'agree');
  const first =
    (args: string[], thing: string, options = {}) =>
    async () =>
      (await shows(args, [thing], options))[0];
  const { bare, frame, verdict, node, compare } = await inTurns(9, {
    bare: first(['-e', 'console.log("ready")'], 'ready', { command: [process.execPath] }),
    frame: first(paths, 'driftscope'),
    verdict: first([...paths, '--key', 'doc,pos'], 'PASS'),
    node: () => timed(['-e', '']),
    compare: () => timed([CLI, 'compare', ...paths, '--key', 'doc,pos']),
  });
  against('Explorer, first frame', frame, 'bare Node', bare);
  against('Explorer, verdict on 1,000 rows', verdict, 'bare Node', bare);
  against('`compare`, 1,000 rows', compare, 'bare Node', node);
}

async function streaming(): Promise<void> {
  const shape = wide(800_000);
  const args = [...(await pathsOf(shape, 'agree')), '--key', columnsOf(shape).keys.join()];
  const { column } = await inTurns(3, {
    column: async () => {
      const [first, whole] = await shows(args, ['✓ equal', 'PASS']);
      return { ...first, whole };
    },
  });
  against('Explorer, first column verdict of 157', column, 'the whole run', column.whole);
}

async function drillDown(): Promise<void> {
  const [old, next] = await pathsOf(tall(8_000_000), 'drift');
  const drivers = await onBoth((side) => openDriver({ type: 'files', path: { old, new: next }[side] }));
  const comparison = createComparison(drivers, { name: 't', key: { columns: ['doc', 'pos'], source: 'pinned' } });
  const { signal } = new AbortController();
  const subject = { column: 'amount_0' };
  const whole = await stopwatch(() => comparison.run(signal));
  const steps = {
    'where a column differs': () => comparison.breakdown(subject, signal),
    'its rows': () => comparison.rows(subject, signal),
    'one key, whole': () => comparison.lookUp(['800000', '0'], signal),
  };
  for (const [name, step] of Object.entries(steps)) {
    against(`Drill-down on 8 million rows: ${name}`, await stopwatch(step), 'the comparison', whole);
  }
  await onBoth((side) => drivers[side].close());
}

export async function projectOf(tables: number): Promise<string> {
  const folder = join(FOLDER, `tables-${tables}`);
  const names = Array.from({ length: tables }, (_, index) => `table_${index}`);
  if (!existsSync(join(folder, 'driftscope.yml'))) {
    for (const [index, path] of (await pathsOf(tall(1000), 'agree')).entries()) {
      const side = join(folder, index ? 'new' : 'old');
      mkdirSync(side, { recursive: true });
      for (const name of names) copyFileSync(path, join(side, `${name}.parquet`));
    }
    const sides = '{ old: { type: files, path: old }, new: { type: files, path: new } }';
    const pinned = names.map((name) => `  ${name}: { composite_key: [doc, pos] }\n`).join('');
    writeFileSync(join(folder, 'driftscope.yml'), `version: 1\nenvironments:\n  local: ${sides}\ntables:\n${pinned}`);
  }
  return folder;
}

async function manyTables(): Promise<void> {
  const cwd = await projectOf(200);
  const { run } = await inTurns(3, { run: () => timed([CLI, 'run'], { cwd }) });
  assert.equal(run.code, 0);
  const calls = await stopwatch(async () => {
    for (let index = 0; index < 200; index++) await timed([CLI, 'compare', '--table', `table_${index}`], { cwd });
  });
  against('`run`, 200 tables of 1,000 × 11', run, '200 `compare` calls', calls);
}

export async function benchInterfaces(): Promise<void> {
  heading('What', 'Time', 'Beside', 'Ratio');
  for (const part of [start, streaming, drillDown, manyTables]) await part();
}
