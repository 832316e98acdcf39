import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { printable } from '../../src/model/format.ts';
import { renderReport } from '../../src/reports/render.ts';
import { HOSTILE_TEXTS, nightlyReport, reportSaying } from '../support/results.ts';

/** Every element in document order. The parser throws on anything that is not well-formed XML. */
async function elementsOf(report) {
  const elements = [];
  const open = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const element = { ...attributes, tag: name, text: '', children: [] };
    open.at(-1)?.children.push(element);
    open.push(element);
    elements.push(element);
  });
  parser.on('text', (text) => open.length > 0 && Object.assign(open.at(-1), { text }));
  parser.on('closetag', () => open.pop());
  parser.write(await renderReport(report, 'junit')).close();
  return elements;
}

const tagged = (elements, tag) => elements.filter((element) => element.tag === tag);

test('FAIL is a failure, TIMEOUT and ERROR are errors, and WARN fails nothing', async () => {
  const elements = await elementsOf(nightlyReport());
  const outcomes = tagged(elements, 'testcase').map(({ name, children }) => [name, children[0].tag]);
  expect(Object.fromEntries(outcomes)).toEqual({
    dim_office: 'system-out',
    fact_fee: 'system-out',
    fact_event: 'system-out',
    fact_invoice: 'failure',
    fact_month: 'skipped',
    fact_click: 'error',
    fact_gone: 'error',
  });
  expect(elements[0]).toMatchObject({ tag: 'testsuites', tests: '7', failures: '1', errors: '2', skipped: '1' });
  expect(tagged(elements, 'testsuite')).toMatchObject([
    { name: 'driftscope.prod.tier1', tests: '3', failures: '1', errors: '0' },
    { name: 'driftscope.prod.tier3', tests: '1', failures: '0', errors: '0' },
    { name: 'driftscope.prod.tier2', tests: '3', failures: '0', errors: '2' },
  ]);
});

test('a test case says why it failed, and what a pass leaves out', async () => {
  const cases = tagged(await elementsOf(nightlyReport()), 'testcase');
  const outcome = (table) => cases.find(({ name }) => name === table).children[0];
  expect(outcome('fact_invoice').message).toBe('FAIL: 2 keys only in new, 2 of 4 columns differ');
  expect(outcome('fact_invoice').text).toMatch(/price +systemic +≈29,700.*all in office = Lyon/s);
  expect(outcome('fact_click')).toMatchObject({ type: 'TIMEOUT', message: expect.stringContaining('over 60 s') });
  expect(outcome('fact_event').text).toContain('(sampled 10%, filtered, masked)');
  expect(outcome('fact_fee').text).toContain('Waiver not needed for fee: legacy rounding');
});

test.each(HOSTILE_TEXTS)('%j stays text', async (hostile) => {
  const elements = await elementsOf(reportSaying(hostile));
  expect(elements.map(({ tag }) => tag)).toEqual((await elementsOf(reportSaying('plain'))).map(({ tag }) => tag));
  expect(tagged(elements, 'testcase')[0].name).toBe(printable(hostile).replace('\uffff', '\\uffff'));
});
