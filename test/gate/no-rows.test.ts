import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { csv, gateProject } from '../support/gate.ts';

const DATED = 'composite_key: [id], date_col: day';
const EMPTY = `${DATED}, where: id < 0`;
const FORMATS = ['md', 'html', 'junit'];
const CLAIMS_AGREEMENT = /columns? agrees?|\bequal\b|sides differ|tables? differs?/;

describe.each([[['run']], [['compare', '--table', 'a,b']]])('%j', (command) => {
  test.each(FORMATS)('with no row in any table is status 2, and says so in %s', async (format) => {
    const { cwd } = gateProject({ a: [DATED], b: [`${DATED}, tier: 2`] });
    const { code, stdout, stderr } = await runCli([...command, '--since', '2062-01-01', '--format', format], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining('no rows to compare')]);
    expect(stdout).toMatch(format === 'junit' ? /errors="2".*no rows/s : /WARN.* 2 tables with no rows/);
    expect(stdout.replace(/<style>.*<\/style>/s, '')).not.toMatch(CLAIMS_AGREEMENT);
  });

  test('goes on past one empty table', async () => {
    const { cwd } = gateProject({ a: [EMPTY], b: [DATED] });
    const { code, stdout } = await runCli([...command, '--format', 'junit'], { cwd });
    expect(stdout).toMatch(/errors="0" skipped="1".*WARN: no rows on either side/s);
    expect(code).toBe(0);
  });
});

test('a table that loses all its rows on both sides is not fixed', async () => {
  const project = gateProject({ a: [`${DATED}, where: id <= 100`, csv(1)] });
  await project.run();
  for (const side of ['old', 'new']) project.write(`${side}/a.csv`, 'id,amount,note,day\n101,1,x,2026-01-01\n');
  const { code, tables } = await project.run();
  expect([code, tables.a.status, tables.a.change]).toEqual([2, 'WARN', { kind: 'worse', text: '1% → no rows' }]);
});

test('a watch that is left with empty tables ends without calling them passed', async () => {
  const { code, stderr } = await gateProject({ a: [EMPTY] }).run(['--watch']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('only tables with no rows are left')]);
});

test.each(FORMATS)('when no key matches, %s does not say that columns agree', async (format) => {
  const { cwd } = gateProject({ a: [DATED, csv().replace(/^(?=\d)/gm, '9000')] });
  const { code, stdout } = await runCli(['run', '--format', format], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringContaining('No key is shared, so no value was compared.')]);
  expect(stdout.replace(/<style>.*<\/style>/s, '')).not.toMatch(/agree|\bequal\b/);
});
