import { expect, test } from 'vitest';
import { renderReport } from '../../src/reports/render.ts';
import { HOSTILE_TEXTS, reportSaying } from '../support/results.ts';

test.each(HOSTILE_TEXTS)('%j comes back unchanged and is safe to print', async (hostile) => {
  const text = await renderReport(reportSaying(hostile), 'json');
  expect(JSON.parse(text)).toEqual(reportSaying(hostile));
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Cs}]/u);
});
