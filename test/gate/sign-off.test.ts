import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openReport } from '../../src/history/open.ts';
import { runGate } from '../../src/project/gate.ts';
import { openProject } from '../../src/project/open.ts';
import { startSurvey } from '../../src/project/survey.ts';
import { renderReport } from '../../src/reports/render.ts';
import { reportOfTable } from '../../src/ui/store/copied-report.ts';
import { runCli } from '../support/cli.ts';
import { never } from '../support/compare.ts';
import { csv, gateProject } from '../support/gate.ts';
import { schemaErrors } from '../support/schemas.ts';

const KEY = 'composite_key: [id]';
const WAIVER = '{ column: amount, reason: known, owner: Ana, ceiling: 5, expires: 2099-01-01 }';
const COLUMNS = `{ note: { compare: caseless, sql: { old: "trim(note)" } }, amount: { abs_tolerance: 0.5 }, day: { names: { new: date } } }`;

function migration() {
  const project = gateProject(
    {
      orders: [`${KEY}, tolerance: 0.001, columns: ${COLUMNS}, waivers: [${WAIVER}]`, csv(2).replace('day', 'date')],
      users: [`${KEY}, ignore: ["no*", absent], names: { old: legacy_users }`],
      logs: [`${KEY}, tier: 2`],
    },
    'defaults: { ignore: ["_airbyte_*"] }',
  );
  rmSync(join(project.cwd, 'old/users.csv'));
  for (const name of ['old/legacy_users', 'old/dropped', 'new/added', 'old/forgotten', 'new/forgotten'])
    project.write(`${name}.csv`, csv());
  return project;
}

const reasons = ({ coverage }) => Object.fromEntries(coverage.skipped.map(({ name, reason }) => [name, reason]));
const OTHERS = { added: 'only_new', dropped: 'only_old', forgotten: 'not_in_config' };

test('a run records what it left out and loosened, and its saved form says the same', async () => {
  const project = migration();
  project.write('driftscope.yml', `\uFEFF${project.read('driftscope.yml')}`);
  const { stdout, tables } = await project.run(['--tier', '1', '--mask']);
  const report = JSON.parse(stdout);
  expect(schemaErrors('report', report)).toEqual([]);
  expect(reasons(report)).toEqual({ ...OTHERS, logs: 'other_tier' });
  expect(report).toMatchObject({
    driftscope_version: JSON.parse(readFileSync('package.json', 'utf8')).version,
    config: {
      file: 'driftscope.yml',
      sha256: createHash('sha256')
        .update(readFileSync(join(project.cwd, 'driftscope.yml')))
        .digest('hex'),
    },
    coverage: { listed: true, tables: { compared: 2, total: 6 }, columns: { compared: 7, total: 8 } },
    differences: [{ table: 'orders', column: 'amount', rows: 2, waived: true }],
  });
  expect(tables.orders.settings).toEqual([
    { name: 'tolerance', value: '0.001' },
    { name: 'abs_tolerance', value: '0.5', columns: ['amount'] },
    { name: 'compare', value: 'caseless', columns: ['note'] },
    { name: 'sql', value: 'trim(note)', side: 'old', columns: ['note'] },
    { name: 'names', value: 'date', side: 'new', columns: ['day'] },
  ]);
  expect(tables.users.settings).toEqual([
    { name: 'ignore', columns: ['note'] },
    { name: 'names', value: 'legacy_users', side: 'old' },
  ]);
  expect(await openReport(project.runFolders()[0])).toEqual(report);

  for (const format of ['md', 'html', 'junit'] as const) {
    const text = (await renderReport(report, format)).replace(/<\/?(code|strong)>|\*\*|`/g, '');
    for (const words of [
      report.config.sha256,
      'Compared 2 of 6 tables, and 7 of 8 columns in them (1 ignored).',
      '1 table on both sides but not in the config: forgotten',
      'Waiver applied for amount in orders: known (owner Ana, ceiling 5, until 2099-01-01)',
      'Ignored: note in users',
      'Letter case ignored (caseless): note in orders',
      'Absolute tolerance 0.5: amount in orders',
      'Relative tolerance 0.001: all fractional numbers in orders',
      'Compared through SQL: note (old: trim(note)) in orders',
      'Renamed columns: day (new: date) in orders',
      'Renamed tables: users (old: legacy_users)',
    ])
      expect(text).toContain(words);
  }

  const rerun = JSON.parse((await project.run(['--failed', '--mask', '--table', 'orders,users'])).stdout);
  expect(reasons(rerun)).toEqual({ ...OTHERS, logs: 'not_named', users: 'passed_before' });
});

test('compare names the same for one table, and two files have no config', async () => {
  const { cwd } = migration();
  const configured = (await runCli(['compare', '--table', 'users'], { cwd })).stdout;
  expect(configured).toMatch(/Compared 1 of 6 tables.*3 tables left out by --table.*\*\*Ignored\*\*: `note`\n/s);
  const files = (await runCli(['compare', 'old/dropped.csv', 'new/added.csv', '--key', 'id'], { cwd })).stdout;
  expect(files).toMatch(/Config: none.*Compared 1 of 1 table, and 4 of 4 columns in it\..*Nothing\./s);
});

test('a side that cannot be listed costs no verdict', async () => {
  const project = await openProject({ config: join(migration().cwd, 'driftscope.yml') });
  try {
    const [users] = (await runGate(project, [project.table('users')], { signal: never })).report.tables;
    expect((await reportOfTable(users, undefined, project)).coverage.tables).toEqual({ compared: 1, total: 6 });

    project.drivers.old.listTables = () => Promise.reject(new Error('Access denied'));
    const { report } = await runGate(project, [project.table('users')], { signal: never });
    expect(report.tables[0].status).toBe('PASS');
    expect(reasons(report)).toEqual({ orders: 'not_chosen', logs: 'not_chosen' });
    expect(await renderReport(report, 'md')).toContain('**Coverage is unknown**');

    project.drivers.old.listTables = ({ signal }) =>
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    expect(await startSurvey(project, { chosen: [], signal: never })(10)).toMatchObject({ listed: false });
  } finally {
    await project.close();
  }
});

test("an earlier release's run says what it did not record", async () => {
  const text = await renderReport(await openReport('test/fixtures/run-v1'), 'md');
  expect(text).toMatch(/version not recorded.*Config: not recorded.*left out was not recorded.*\*\*Not recorded\*\*/s);
  expect(text).not.toContain('Nothing.');
});
