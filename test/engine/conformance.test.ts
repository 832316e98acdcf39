import { describe, test } from 'vitest';
import { compareSelects } from '../support/compare.ts';
import { CASES, specOf } from '../support/conformance.ts';

describe.each(['native', 'portable', 'held'] as const)('with %s hashes', (hashes) => {
  test.each(CASES)('$name', async (each) => {
    each.check(await compareSelects(each.old, each.new, { ...specOf(each), limits: each.limits, hashes }));
  });
});
