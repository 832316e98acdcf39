import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { printable } from '../../src/model/format.ts';
import { renderReport } from '../../src/reports/render.ts';
import { scratch } from '../support/cli.ts';
import { HOSTILE_TEXTS, nightlyReport, reportSaying } from '../support/results.ts';

let browser: Browser;
beforeAll(async () => {
  const find = 'command -v chromium || command -v chromium-browser || command -v google-chrome';
  browser = await chromium.launch({ executablePath: execSync(find, { encoding: 'utf8' }).trim() });
});
afterAll(() => browser?.close());

/** Opens a report from disk. `events` collects every request, dialog and console message after the page itself. */
async function open(report, options = {}) {
  const url = pathToFileURL(join(scratch({ 'report.html': await renderReport(report, 'html') }), 'report.html')).href;
  const page = await browser.newPage({ offline: true, ...options });
  const events = [];
  page.on('request', (request) => request.url() !== url && events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  page.on('dialog', (dialog) => dialog.dismiss().then(() => events.push('dialog')));
  await page.goto(url);
  return { page, events };
}

test('the page works with no script and no network', async () => {
  const { page, events } = await open(nightlyReport(), { javaScriptEnabled: false });
  expect(await page.locator('h1').innerText()).toMatch(/^FAIL · 2 tables differ/);
  expect(await page.locator('body').innerText()).toMatch(/Masked.*Waiver not needed.*Filtered.*Sampled.*≈29,700/s);

  await page.getByRole('link', { name: 'fact_invoice' }).click();
  const table = page.locator(':target');
  expect(await table.locator('h2').innerText()).toBe('FAIL · fact_invoice');
  const agreeing = table.getByText('tax', { exact: true });
  expect(await agreeing.isVisible()).toBe(false);
  await table.getByText('2 columns agree').click();
  expect(await agreeing.isVisible()).toBe(true);

  await page.getByText('3 tables pass', { exact: true }).click();
  await page.getByRole('link', { name: 'fact_event' }).click();
  expect(await page.locator(':target h2').isVisible()).toBe(true);
  expect(events).toEqual([]);
});

test('the charts are drawn to scale', async () => {
  const { page } = await open(nightlyReport());
  const boxes = async (title) => {
    const shapes = await page.locator('figure', { hasText: title }).first().locator('i, path').all();
    return Promise.all(shapes.map((shape) => shape.boundingBox()));
  };
  const [priceSum, , feeSum] = await boxes('Gap, new against old');
  expect(priceSum.width / feeSum.width).toBeCloseTo(0.021 / 0.004, 1);
  expect(feeSum.x + feeSum.width).toBeCloseTo(priceSum.x, 0);

  const [differences, rows] = await boxes('Where the differing rows are');
  expect(rows.width / differences.width).toBeCloseTo(0.03, 2);

  const filledNearTheTop = await page
    .locator('svg')
    .first()
    .locator('path')
    .evaluateAll((paths) => paths.map((path) => path.isPointInFill(new DOMPoint(38.5, 98))));
  expect(filledNearTheTop).toEqual([false, true]);
});

test.each(['light', 'dark'])('text has enough contrast in the %s scheme, and fits a phone', async (colorScheme) => {
  const { page } = await open(nightlyReport(), { colorScheme, viewport: { width: 375, height: 700 } });
  const { background, texts, overflow } = await page.evaluate(() => ({
    background: getComputedStyle(document.body).backgroundColor,
    texts: [...new Set([...document.querySelectorAll('main *')].map((element) => getComputedStyle(element).color))],
    overflow: document.documentElement.scrollWidth - innerWidth,
  }));
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  expect(luminance(background) > 0.5).toBe(colorScheme === 'light');
  for (const ratio of texts.map((colour) => luminance(colour) / luminance(background))) {
    expect(Math.max(ratio, 1 / ratio)).toBeGreaterThan(4.5);
  }
  expect(overflow).toBe(0);
});

test('hostile names and values stay text', async () => {
  const tagsOf = (page) =>
    page.locator('*:not(code)').evaluateAll((elements) => elements.map(({ tagName }) => tagName));
  const expected = await tagsOf((await open(reportSaying('plain'))).page);
  for (const hostile of HOSTILE_TEXTS) {
    const { page, events } = await open(reportSaying(hostile), { bypassCSP: true });
    expect(await tagsOf(page)).toEqual(expected);
    expect(await page.locator('#table-1 h2 code').innerText()).toBe(printable(hostile).replace('\uffff', '\\uffff'));
    expect(events).toEqual([]);
    await page.close();
  }
});
