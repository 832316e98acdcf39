// The screens that ask the engine, as components on real files.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { openProject } from '../../src/project/open.ts';
import { runCli } from '../support/cli.ts';
import { mount, NARROW, WIDE } from './mount.tsx';
import { CONFIG, shop } from './support.ts';

// What the explorer remembers for a user has terminal tests, which have a home folder of their own.
vi.mock('conf', () => ({ default: class {} }));

async function onShop(size = NARROW, cwd?: string) {
  const config = join(cwd ?? (await shop()), 'driftscope.yml');
  const project = await openProject({ config, env: 'local' });
  const app = await mount({ kind: 'project', project, listFirst: true }, size);
  await app.until('enter compare');
  const compare = async (table: string) => {
    await app.press('/', 'ctrl+u', table, 'enter', 'enter');
    await app.until(`> ${table}`, /PASS|FAIL|WARN/);
  };
  return { app, compare, project, config };
}

test('a table has its row count and what is wrong once it has been compared', async () => {
  const { app, compare } = await onShop(WIDE);
  expect(app.screen).not.toContain('ROWS');
  expect(app.pane).toMatch(/Not compared yet.*Key +id.*Tier +1, blocks/s);
  await compare('orders');
  await app.press('esc');
  expect(app.selected).toMatch(/orders +1 +✗ FAIL +2,000 +price ×1\.25 where office = Lyon · 400 rows · sum \+5%/);
  expect(app.pane).toMatch(/price · ✗ systemic.*constant factor/s);
});

test('the same comes from a saved run', async () => {
  const cwd = await shop();
  await runCli(['run', '--env', 'local'], { cwd });
  const { app } = await onShop(WIDE, cwd);
  await app.until(
    /orders .*2,000 +price ×1\.25 where office = Lyon/,
    /clean .*PASS +2,000/,
    /phantoms .*50 keys only in new/,
  );
  await app.press('s');
  expect(app.selected).toContain('orders');
  await app.press('h');
  await app.until(/FAIL +orders +20% of rows/);
});

describe('when a comparison ends', () => {
  /** Its statements wait until `release`. */
  async function held() {
    const { app, project } = await onShop();
    const query = project.drivers.new.query.bind(project.drivers.new);
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    project.drivers.new.query = async (sql, context) => released.then(() => query(sql, context));
    await app.press('/', 'orders', 'enter', 'enter');
    await app.until(/^› id +· pending/m, /^Cols {2}·{7}$/m);
    return { app, release };
  }

  test('the cursor goes to the worst column, and the lines keep their order', async () => {
    const { app, release } = await held();
    release();
    await app.until('FAIL', /^Cols {2}▂{5}█▂$/m, /day .*\n› price .*\n {2}note /);
  });

  test('a cursor that was moved stays, even if it was moved back', async () => {
    const { app, release } = await held();
    await app.press('j', 'k');
    release();
    await app.until('FAIL');
    expect(app.selected).toMatch(/^› id /);
  });
});

test('Where leads with the slice that matters, and the others unfold or are found by a filter', async () => {
  const { app, compare } = await onShop(WIDE);
  await compare('orders');
  await app.press('w');
  await app.until(/› office = Lyon +100%.*\n.*\+ \d+ other slices/);
  expect(app.screen).not.toContain('office = Paris');
  expect(app.pane).toMatch(/this slice +400 +400 +100%.*the rest +1,600 +0 +0%.*Lyon +━{40,} +100%/s);
  await app.press('/', 'paris', 'enter');
  expect(app.selected).toContain('office = Paris');
  await app.press('esc', 'G', 'enter');
  expect(app.screen).toMatch(/- \d+ other slices.*day on 2026-01-0\d/s);
});

test.each([NARROW, WIDE])(
  'at $width columns, differing, missing and phantom rows have their date and place',
  async (size) => {
    const { app, compare } = await onShop(size);
    await compare('orders');
    await app.press('enter', 'enter');
    await app.until(/day +office +OLD +NEW/, /› \d+ +2026-0\d-\d\d +Lyon +196 +245/);
    await app.press('/', '2026-01-05', 'enter');
    expect(app.selected).toContain('2026-01-05');
    await app.press('esc', 'esc', 'esc', 'esc');
    await compare('phantoms');
    await app.press('m', 'enter');
    await app.until('only in old', /\b0 +2026-01-01 /);
    await app.press('esc', 'j', 'enter');
    await app.until('only in new', /\b19[5-9]\d +2026-0\d-\d\d /);
  },
);

test('the key, the whole row and the SQL log each have a pane', async () => {
  const { app, compare } = await onShop(WIDE);
  await compare('orders');
  await app.press('K');
  await app.until('(*) id');
  expect(app.pane).toContain('100% unique in old');
  await app.press('esc', 'f', '4', 'enter');
  await app.until('✗ price');
  expect(app.pane).toMatch(/old 104\n +new 130.*In all compared rows.*constant factor/s);
  await app.press('@');
  expect(app.pane).toContain('SELECT');
});

describe('r', () => {
  const ignoringPrice = CONFIG.replace('date_col: day', 'date_col: day, ignore: [price]');

  test('compares again under an edited config, and a broken one is named and changes nothing', async () => {
    const { app, compare, config } = await onShop();
    await compare('orders');
    writeFileSync(config, 'tabels: 1\n');
    await app.press('r');
    await app.until('driftscope.yml', 'tabels', '✗ FAIL');
    writeFileSync(config, ignoringPrice);
    await app.press('r');
    await app.until('✓ PASS', 'Read driftscope.yml again.');
    await app.press('esc');
    await app.until(/orders .*PASS/);
  });

  test('lets an edited key win over one that was pinned and saved here', async () => {
    const { app, compare, config } = await onShop();
    await compare('unpinned');
    await app.press('K', 'p', 'ctrl+s');
    await app.until('enter write');
    await app.press('enter');
    await app.until('Saved', 'id (pinned)');
    writeFileSync(config, readFileSync(config, 'utf8').replace(/(unpinned:.*)\[id\]/s, '$1[batch, line]'));
    await app.press('r');
    await app.until('batch, line (pinned)', 'PASS');
  });

  test('hides what was found earlier once the config asks for a mask', async () => {
    const { app, compare, config } = await onShop(WIDE);
    await compare('orders');
    await app.press('esc');
    expect(app.screen).toContain('Lyon');
    writeFileSync(config, `${CONFIG}defaults: { mask: true }\n`);
    await app.press('r');
    await app.until('Read driftscope.yml again.', /orders .*FAIL/);
    expect(app.screen).not.toMatch(/Lyon|1\.25/);
  });

  test('in a slice, goes back to the whole table if the config has changed', async () => {
    const { app, compare, config } = await onShop();
    await compare('orders');
    await app.press('w');
    await app.until('narrow to it');
    await app.press('enter');
    await app.until('400 matched', 'FAIL');
    writeFileSync(config, ignoringPrice);
    await app.press('r');
    await app.until(/> orders$/m, '2,000 matched', 'PASS');
  });

  test.each([
    ['a mask', `${CONFIG}defaults: { mask: true }\n`, /[23] without a verdict/],
    [
      'another table',
      CONFIG.replace('clean: { tier: 1', 'clean: { tier: 1, where: id < 9'),
      '1 FAIL · 1 WARN · 1 without a verdict',
    ],
  ])("on a board's table, takes off the board the verdicts that %s outdates", async (what, edited, tally) => {
    const { app, config } = await onShop(WIDE);
    await app.press('a');
    await app.until('1 FAIL · 1 WARN · 1 PASS', 'r rerun');
    await app.press('j', 'enter');
    writeFileSync(config, edited);
    await app.press('r');
    await app.until('Read driftscope.yml again.');
    await app.press('esc');
    expect(app.screen).toMatch(tally);
    expect(app.screen.includes('Lyon')).toBe(what !== 'a mask');
    expect(app.screen).toMatch(/clean +1 +· not run/);
  });

  test('runs the board again under an edited config, with the tables that it has now', async () => {
    const { app, config } = await onShop();
    await app.press('a');
    await app.until('1 FAIL', 'r rerun');
    writeFileSync(config, ignoringPrice.replace('phantoms: { tier: 2', 'left_behind: { tier: 1'));
    await app.press('r');
    await app.until('1 ERROR · 2 PASS', /left_behind .*ERROR/);
  });
});
