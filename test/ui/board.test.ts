import { expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { csv, gateProject } from '../support/gate.ts';
import { explorer } from './support.ts';

test('p pins the guesses that proved unique, and their tables then pass', async () => {
  const twice = `${csv()}${csv().split('\n')[1]}\n`;
  const project = gateProject({ first: [''], second: [''], repeated: ['', twice] });
  const terminal = explorer([], { cwd: project.cwd });
  await terminal.waitFor('old ./old   new ./new', 'a run all');
  terminal.press('ctrl+s');
  await terminal.waitFor('There is no unsaved pin');
  terminal.press('a');
  await terminal.waitFor('1 FAIL · 2 ERROR', 'p pin guesses');
  terminal.press('p');
  expect(await terminal.waitFor('1 FAIL · 2 PASS', '2 unsaved', 'r rerun')).not.toContain('pin guesses');
  terminal.press('ctrl+s', 'q');
  expect(await terminal.waitFor('enter save and quit')).not.toContain('save > save');
  terminal.press('enter');
  expect(await terminal.exited).toBe(0);
  expect(project.read('driftscope.yml').match(/\w+(?=: .*composite_key)/g)).toEqual(['first', 'second']);
});

test('with a dbt manifest, the board takes the tables that run takes', async () => {
  const project = gateProject({ listed: ['tier: 2, composite_key: [id]'] }, 'dbt: { manifest: manifest.json }');
  const model = (name) => [
    `model.shop.${name}`,
    { resource_type: 'model', name, config: { materialized: 'table', unique_key: 'id' } },
  ];
  const nodes = Object.fromEntries(['listed', 'built', 'lost', 'new_step'].map(model));
  const metadata = { dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json' };
  project.write('manifest.json', JSON.stringify({ metadata, nodes }));
  for (const file of ['old/built', 'new/built', 'old/lost', 'new/new_step', 'old/stray', 'new/stray']) {
    project.write(`${file}.csv`, csv());
  }
  expect((await project.run()).statuses).toEqual({ built: 'PASS', lost: 'ERROR', listed: 'PASS' });

  const terminal = explorer([], { cwd: project.cwd });
  await terminal.waitFor('a run all');
  terminal.press('a');
  await terminal.waitFor('1 ERROR · 2 PASS', /built .*PASS/, /lost .*ERROR/, 'the old side lacks: new_step', 'r rerun');
  terminal.press('esc', 't');
  await terminal.waitFor('tier 1', 'tier 2');
  terminal.press('enter');
  await terminal.waitFor('1 ERROR · 1 PASS', 'r rerun');
});

test('a long side takes the room in the header that a short one leaves', async () => {
  const long = 'an-export-with-a-name-longer-than-half-the-screen';
  const terminal = explorer(['a', long], { cwd: scratch({ 'a/t.csv': csv(), [`${long}/t.csv`]: csv() }) });
  expect(await terminal.waitFor('enter compare')).toContain(`old a   new ${long}`);
});
