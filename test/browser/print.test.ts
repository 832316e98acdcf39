import { execSync } from 'node:child_process';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { renderReport } from '../../src/reports/render.ts';
import { driftingColumn, keyResult, nightlyReport, reportOf, tableResult } from '../support/results.ts';

/** A4 less the page's margins, in CSS pixels. */
const PAPER = { width: 680, height: 1000 };

let browser: Browser;
beforeAll(async () => {
  const find = 'command -v chromium || command -v chromium-browser || command -v google-chrome';
  browser = await chromium.launch({ executablePath: execSync(find, { encoding: 'utf8' }).trim() });
});
afterAll(() => browser?.close());

async function printed(report) {
  const page = await browser.newPage({ offline: true, viewport: PAPER });
  await page.setContent(await renderReport(report, 'html'));
  await page.emulateMedia({ media: 'print', colorScheme: 'dark' });
  return page;
}

const styleOf = (page, selector, property) =>
  page
    .locator(selector)
    .first()
    .evaluate((element, name) => getComputedStyle(element)[name], property);

test('the first page stands by itself, on white, with a place to sign', async () => {
  const page = await printed(nightlyReport());
  const header = page.locator('header');
  expect(await header.innerText()).toMatch(/Coverage.*What loosened the check.*Differences.*Accepted by/s);
  expect((await header.boundingBox()).height).toBeLessThan(PAPER.height);
  expect(await styleOf(page, 'header', 'breakAfter')).toBe('page');
  for (const selector of ['body', 'section'])
    expect(await styleOf(page, selector, 'backgroundColor')).toBe('rgb(255, 255, 255)');
  expect(await styleOf(page, 'tbody tr', 'breakInside')).toBe('avoid');
  expect(await styleOf(page, 'thead', 'display')).toBe('table-header-group');

  await page.emulateMedia({ media: 'screen' });
  expect(await page.getByText('Accepted by').isVisible()).toBe(false);
});

test('what is folded is printed', async () => {
  const page = await printed(nightlyReport());
  const shown = () =>
    page
      .locator('details > :not(summary)')
      .evaluateAll((all) => [...new Set(all.map((each) => each.checkVisibility()))]);
  expect(await shown()).toEqual([true]);
  await page.emulateMedia({ media: 'screen' });
  expect(await shown()).toEqual([false]);
});

test('a wide table wraps, and is not cut off', async () => {
  const long = (letter) => letter.repeat(60);
  const examples = [{ key: ['a', 'b', 'c'].map(long), old: long('d'), new: long('e') }];
  const key = keyResult({ columns: ['k', 'l', 'm'].map(long) });
  const columns = [driftingColumn(long('n'), { examples })];
  const page = await printed(reportOf(tableResult(long('t'), { status: 'FAIL', key, columns }), tableResult('u')));
  const edges = await page.locator('table').evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
  expect(Math.max(...edges)).toBeLessThanOrEqual(PAPER.width);
});
