import { expect, test } from 'vitest';
import { compareSelects, pinned, values, verdictsOf } from '../support/compare.ts';

const OLD = values('k, a, b', '1, NULL::DATE, NULL::INT[]', '2, NULL, NULL');

test('types that have no rule agree when both columns are all NULL', async () => {
  const result = await compareSelects(OLD, values('k, a, b', '1, NULL::INT, NULL::TIME', '2, NULL, NULL'), pinned('k'));
  expect([result.status, verdictsOf(result)]).toEqual(['PASS', { k: 'equal', a: 'equal', b: 'equal' }]);
});

test('one value makes them not comparable, and the table fails', async () => {
  const result = await compareSelects(OLD, values('k, a, b', '1, NULL::INT, NULL::TIME', '2, 7, NULL'), pinned('k'));
  expect([result.status, verdictsOf(result)]).toEqual(['FAIL', { k: 'equal', a: 'not_compared', b: 'equal' }]);
});
