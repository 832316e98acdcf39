import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';
import { CONFIG, copied, expectFits, explorer, goTo, openTable, shop } from './support.ts';

describe('reading a project', () => {
  let cwd: string;
  beforeAll(async () => {
    cwd = await shop();
  });

  test('from the tables to a cause, a slice and a row', async () => {
    const terminal = explorer([], { cwd });
    const tables = await terminal.waitFor('enter compare');
    expect(tables).toMatch(/orders +1 +pinned/);
    expect(tables).toMatch(/unpinned +- +guessed/);
    expect(tables).toMatch(/left_behind .* old only/);

    const comparison = await openTable(terminal, 'orders');
    expect(comparison).toContain('2,000 matched · 0 only old · 0 only new');
    expect(comparison).toMatch(/price +✗ systemic +\+5% +\+5% +400/);
    expect(terminal.selected).toContain('price');

    terminal.press('s', 'enter');
    const column = await terminal.waitFor('orders > price', 'constant factor', 'office = Lyon');
    expect(column).toMatch(/statistic +old +new +gap/);
    expect(column).toMatch(/max +196 +245 +\+25%/);
    terminal.press('pgdn');
    await terminal.waitFor('more in new', 'Gap new is higher', 'Tails');
    terminal.press('pgdn');
    await terminal.waitFor('Examples');

    terminal.press('w');
    await terminal.waitFor('by day', () => /office = Lyon +100% .* 400/.test(terminal.selected));
    terminal.press('enter');
    await terminal.waitFor('where > office = Lyon', 'FAIL', '400 matched', 'esc widen');
    terminal.press('esc', 'esc', 'enter');
    await terminal.waitFor('all 400, largest gap first', () => / 196 +245 +49$/.test(terminal.selected), '^^^');

    terminal.press('enter');
    await terminal.waitFor(/✗ price +196 +245/, /office +Lyon +Lyon/, '1 of 7 columns different');
    terminal.press('n');
    await terminal.waitFor('Copied SQL for the new side');
    if (process.platform === 'linux') expect(copied(terminal)).toMatch(/^SELECT .*new.orders\.parquet/s);

    // The wider comparison and its drill-downs are remembered: no statement is sent again.
    terminal.press('esc');
    const [cost] = /\d+ queries/.exec(await terminal.waitFor('all 400', /\d+ queries/)) ?? [];
    terminal.press('esc', 'esc', 'esc', 'enter');
    await terminal.waitFor('2,000 matched', 'FAIL');
    terminal.press('w');
    await terminal.waitFor('SLICE', ` ${cost}`);

    terminal.press('@');
    await terminal.waitFor('PURPOSE', 'SELECT');
    terminal.press('?');
    await terminal.waitFor('On this screen', 'Verdicts');
    terminal.press('q');
    expect(await terminal.exited).toBe(0);
    expectFits(terminal);
  });

  test('missing and phantom keys, a key looked up, and an export that overwrites nothing', async () => {
    const terminal = explorer([], { cwd });
    expect(await openTable(terminal, 'phantoms')).toContain('1,947 matched · 3 only old · 50 only new');
    terminal.press('f', '1', 'enter');
    await terminal.waitFor('1 row in old · 0 rows in new', /note +secret-1 +\(no row\)/);
    terminal.press('esc', 'f', '99999', 'enter');
    await terminal.waitFor('Neither side has this key.');

    terminal.press('esc', 'm');
    await terminal.waitFor(/3 +only in old +missing/, /50 +only in new +phantom/);
    terminal.press('j', 'enter');
    await terminal.waitFor('The keys only in new (all 50)');
    writeFileSync(join(cwd, 'phantoms-only_new.csv'), 'mine');
    terminal.press('e', 'enter');
    await terminal.waitFor('exists already');
    terminal.press('extra.csv', 'enter');
    await terminal.waitFor('Wrote 50 rows');
    expect(readFileSync(join(cwd, 'phantoms-only_new.csv'), 'utf8')).toBe('mine');
    expect(readFileSync(join(cwd, 'extra.csv'), 'utf8').split('\n')).toContain('1999,0,1');
  });

  test('the environment, the last table and its verdict are there after a restart', async () => {
    const home = scratch();
    const first = explorer([], { cwd, home });
    await first.waitFor('enter compare', /^local/m);
    first.press('e', 'j', 'enter');
    await first.waitFor('enter compare', /^mirror/m);
    await openTable(first, 'phantoms', 'PASS');
    first.press('q');
    await first.exited;

    const second = explorer([], { cwd, home });
    await second.waitFor(/^mirror/m, () => /phantoms .* PASS/.test(second.selected));
  });

  test.runIf(process.platform === 'linux')(
    'what is kept of a failure says what was wrong, and holds no value',
    async () => {
      const home = scratch();
      const first = explorer([], { cwd, home });
      await openTable(first, 'orders', 'FAIL');
      first.press('q');
      await first.exited;
      expect(readFileSync(join(home, 'config/driftscope/explorer.json'), 'utf8')).not.toMatch(/Lyon|1\.25/);
      await explorer([], { cwd, home }).waitFor(/› orders .*FAIL +2,000 +price /, '400 rows');
    },
  );

  test.runIf(process.platform === 'linux')(
    'per-user state of version 1 is read, and damaged state is passed over',
    async () => {
      const saved = readFileSync(new URL('../fixtures/explorer/version-1.json', import.meta.url), 'utf8').replace(
        'PROJECT',
        cwd,
      );
      const startWith = (text: string) =>
        explorer([], { cwd, home: scratch({ 'config/driftscope/explorer.json': text }) });
      await startWith(saved).waitFor(/^mirror/m, /› phantoms .* FAIL +other settings: 50 keys only in new/);
      await startWith(saved.slice(0, 60)).waitFor(/^local/m, 'enter compare');
      await startWith(saved.replace('"FAIL"', '7')).waitFor(/^local/m, 'enter compare');
    },
  );
});

describe('changing the config', () => {
  test('a key is toggled, pinned, saved beside the comments, and used after a restart', async () => {
    const cwd = await shop();
    const terminal = explorer([], { cwd });
    await openTable(terminal, 'unpinned', 'id (guessed)');
    await terminal.waitFor('PASS');
    terminal.press('K');
    await terminal.waitFor(/\(\*\) id +100% +100%/);
    await goTo(terminal, 'batch');
    terminal.press('G', 'space');
    await terminal.waitFor('Key   id, batch');
    await goTo(terminal, 'id');
    terminal.press('G', 'space');
    await terminal.waitFor('14.3% unique in old', '286 matched', '1,714 → 1,714 duplicates', 'duplicated in old:');
    await goTo(terminal, 'line');
    terminal.press('G', 'space');
    await terminal.waitFor('Key   batch, line', '100% unique in new', '2,000 matched');

    terminal.press('p');
    await terminal.waitFor('batch, line (pinned, not saved)', '1 unsaved', 'PASS');
    terminal.press('q');
    await terminal.waitFor('Save them before quitting?', /^\+ .*\[batch, line\]/m);
    terminal.press('esc', 'ctrl+s');
    await terminal.waitFor('This changes', 'enter write');
    expect(readFileSync(join(cwd, 'driftscope.yml'), 'utf8')).toBe(CONFIG);
    terminal.press('enter');
    await terminal.waitFor('Saved ', 'batch, line (pinned)');
    terminal.press('q');
    expect(await terminal.exited).toBe(0);
    expect(readFileSync(join(cwd, 'driftscope.yml'), 'utf8').startsWith(CONFIG)).toBe(true);

    await openTable(explorer([], { cwd }), 'unpinned', 'batch, line (pinned)');
  });

  test('two files open on their comparison; a pin can be dropped, or saved into a new config', async () => {
    const cwd = scratch({ 'a.csv': 'id,n\n1,5\n2,6\n', 'b.csv': 'id,n\n2,6\n1,5\n' });
    const pinned = async () => {
      const terminal = explorer(['a.csv', 'b.csv'], { cwd });
      await terminal.waitFor('PASS', 'id (guessed)');
      terminal.press('K', 'p');
      await terminal.waitFor('1 unsaved');
      return terminal;
    };
    const interrupted = await pinned();
    interrupted.press('ctrl+c');
    expect(await interrupted.exited).toBe(130);
    expect(interrupted.screen).toContain('Not saved: the key id');

    const dropped = await pinned();
    dropped.press('q', 'n');
    expect(await dropped.exited).toBe(0);
    expect(existsSync(join(cwd, 'driftscope.yml'))).toBe(false);

    const saved = await pinned();
    saved.press('q');
    await saved.waitFor('This creates', 'save and quit');
    saved.press('y');
    expect(await saved.exited).toBe(0);
    await explorer(['a.csv', 'b.csv'], { cwd }).waitFor('id (pinned)');
  });

  test('a waiver is checked as it is typed, and a save that fails can be tried again', async () => {
    const cwd = await shop();
    const config = join(cwd, 'driftscope.yml');
    const terminal = explorer([], { cwd });
    await openTable(terminal, 'orders');
    terminal.press('s', 'W', 'enter');
    await terminal.waitFor('It must say why.');
    terminal.press('new tariff', 'enter', 'lots', 'enter');
    await terminal.waitFor('It must be a number of rows');
    terminal.press('ctrl+u', 'enter', 'enter', '2001-01-01', 'enter');
    await terminal.waitFor('That day has passed.');
    terminal.press('ctrl+u', 'enter', 'enter');
    await terminal.waitFor('new tariff', /ceiling: '?400/, 'max_gap: 50', 'enter write');

    writeFileSync(config, 'tables: [');
    terminal.press('enter');
    await terminal.waitFor('r retry', '1 unsaved');
    writeFileSync(config, `${CONFIG}# added meanwhile\n`);
    terminal.press('r');
    await terminal.waitFor('Saved ', 'Waiver applied for price');
    expect(readFileSync(config, 'utf8')).toMatch(/new tariff.*# added meanwhile/s);
  });
});

test('with no config it offers init and the demo, whose lineage leads to the line of SQL', async () => {
  const setUp = explorer([], { cwd: scratch() });
  await setUp.waitFor('There is no driftscope.yml');
  setUp.press('j', 'enter');
  await setUp.waitFor(() => setUp.emulator.buffer.active.type === 'normal', /old/i);
  setUp.press('ctrl+c');
  expect(await setUp.exited).toBe(130);

  const terminal = explorer([], { cwd: scratch() });
  await terminal.waitFor('There is no driftscope.yml');
  terminal.press('enter');
  await goTo(terminal, 'fact_user_month');
  terminal.press('L');
  await terminal.waitFor('›◆ int_feedback_window', '✓ feedback', '~ members', /windows.*int_feedback_window\.sql:25/s);
});

async function pair(before: string, after: string, ...args: string[]) {
  const cwd = scratch();
  await writeParquet(join(cwd, 'a.parquet'), before);
  await writeParquet(join(cwd, 'b.parquet'), after);
  return explorer(['a.parquet', 'b.parquet', ...args], { cwd });
}

test('millions of one-sided keys in two files are counted exactly at once', async () => {
  const from = (first: number) => `SELECT i + ${first} AS id FROM range(1300000) t(i)`;
  const terminal = await pair(from(0), from(1_290_000), '--key', 'id');
  const screen = await terminal.waitFor('FAIL', ' 10,000 matched · 1,290,000 only old · 1,290,000 only new');
  expect(screen).not.toContain('count exactly');
});

test("x is offered when only a column's count is an estimate", async () => {
  const table = (value: string) => `SELECT i AS id, ${value} AS v FROM range(1300000) t(i)`;
  const terminal = await pair(table('i'), table('i + if(i % 3 = 0, 1, 0)'), '--key', 'id');
  await terminal.waitFor('FAIL', ' 1,300,000 matched', /v .* ≈[\d,]+/, 'x count exactly');
  terminal.press('x');
  expect(await terminal.waitFor('FAIL', /v .* 433,334/)).not.toContain('count exactly');
});

test('a negligible gap is spelled out only where the column differs', async () => {
  const table = (rounded: string, cent: string) =>
    `SELECT i AS id, (1e4 + i / 7)::${rounded} AS rounded, (if(i = 5, 1, 1e4 + i) + ${cent})::DECIMAL(9, 2) AS cent FROM range(1000) t(i)`;
  const terminal = await pair(table('DOUBLE', '0'), table('DECIMAL(18, 6)', 'if(i = 5, 0.01, 0)'), '--key', 'id');
  await terminal.waitFor('FAIL', /rounded +✓ rounding +≈0% +≈0%/, /cent +✗ .* \+1e-7% +1/);
});

test('a column whose outlier is a phantom row leads to that row', async () => {
  const rows = 'SELECT i AS id, 10 + i % 7 AS amount FROM range(1000) t(i)';
  const terminal = await pair(rows, `${rows} UNION ALL SELECT 1000, 2000000000`, '--key', 'id');
  await terminal.waitFor('FAIL');
  terminal.press('s', 'enter');
  await terminal.waitFor('> amount', 'tails', 'enter unmatched keys');
  terminal.press('enter', 'enter');
  await terminal.waitFor('enter whole row');
  terminal.press('enter');
  await terminal.waitFor(/amount .*2000000000/);
});
