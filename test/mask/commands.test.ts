import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { manifestJson, model } from '../dbt/manifests.ts';
import { runCli, scratch } from '../support/cli.ts';
import { MARKERS, markersIn } from '../support/markers.ts';
import { configWith, markedProject } from './project.ts';

function savedRuns(cwd: string) {
  const entries = readdirSync(join(cwd, '.driftscope'), { recursive: true, withFileTypes: true });
  return entries.filter((each) => each.isFile()).map((each) => readFileSync(join(each.parentPath, each.name), 'utf8'));
}

const env = { DRIFTSCOPE_DEBUG: '1' };

test.each(['md', 'json', 'junit', 'html'])(
  'no marker is in a run as %s, its messages or what it saves',
  async (format) => {
    const [open, masked] = [await markedProject(), await markedProject()];
    const shown = await runCli(['run', '--format', format], { cwd: open, env });
    expect(markersIn(shown.stdout)).toEqual(expect.arrayContaining(['text key', 'slice', 'offset', 'only value']));
    expect(markersIn(shown.stderr)).toEqual(['text']);
    expect(markersIn(savedRuns(open))).toEqual(Object.keys(MARKERS));

    const hidden = await runCli(['run', '--format', format, '--mask'], { cwd: masked, env });
    expect([hidden.code, hidden.stdout]).toEqual([1, expect.stringMatching(/constant.offset/)]);
    expect(markersIn(hidden, savedRuns(masked))).toEqual([]);
  },
);

test.each([
  [['trace', 'marked']],
  [['trace', 'marked', '--format', 'json']],
  [['trace', 'stopped']],
  [['compare', '--table', 'refused,stopped']],
])('no marker is in %j', async (args) => {
  const cwd = await markedProject();
  const shown = await runCli(args, { cwd, env });
  const hidden = await runCli([...args, '--mask'], { cwd, env });
  expect(markersIn(shown)).toContain('text');
  expect([hidden.code, markersIn(hidden)]).toEqual([shown.code, []]);
});

test('a masked run takes nothing over from one that was not', async () => {
  const cwd = await markedProject();
  await runCli(['run'], { cwd });
  for (const again of ['--resume', '--failed']) {
    const hidden = await runCli(['run', again, '--mask', '--format', 'json'], { cwd });
    expect(markersIn(hidden)).toEqual([]);
  }
});

test('a trace quotes no cell of a table that it had to look up', async () => {
  const cwd = scratch({
    'driftscope.yml': configWith().replace(/tables:.*/s, 'tables: { t: { names: { old: raw.t } } }'),
    'manifest.json': manifestJson([model('t')]),
    'old/t.csv': 'id,v\n1,03/04/2087\n',
    'new/t.csv': 'id,v\n1,2\n',
  });
  const said = async (...args: string[]) => JSON.stringify(await runCli(['trace', 't', ...args], { cwd }));
  expect(await said()).toContain('04/2087');
  expect(await said('--mask')).not.toContain('04/2087');
});
