// PROPERTY_PAIRS and PROPERTY_SEED run it at length, or again from one seed.
import { test } from 'vitest';
import { compareSelects, pinned } from '../support/compare.ts';
import { expectAsOracle } from '../support/property/oracle.ts';
import { keyNames, randomPair, selectOf } from '../support/property/tables.ts';

const first = Number(process.env.PROPERTY_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.PROPERTY_PAIRS ?? 90) }, (_, index) => first + index);

/** So small that a few hundred rows need samples, slices, coarser grids and sketches that carry one-sided keys. */
const STARVED = {
  sampleLeads: 10,
  exactLeads: 15,
  leadBudget: 40,
  sketchKeys: 60,
  exactKeys: 100,
  listedKeys: 8,
  repeatedKeys: 4,
  batchColumns: 2,
  medianRows: 30,
  exactCells: 50,
};

test.each(seeds)('random pair %i is judged as the oracle judges it', async (seed) => {
  const pair = randomPair(seed);
  const starved = seed % 3 === 0;
  const options = { ...pinned(...keyNames(pair)), limits: starved ? STARVED : {} };
  expectAsOracle(await compareSelects(selectOf(pair, 'old'), selectOf(pair, 'new'), options), pair, starved);
});
