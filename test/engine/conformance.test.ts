import { test } from 'vitest';
import { compareSelects } from '../support/compare.ts';
import { CASES, specOf } from '../support/conformance.ts';

test.each(CASES)('$name', async (each) => {
  each.check(await compareSelects(each.old, each.new, specOf(each)));
});
