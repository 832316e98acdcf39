// PROPERTY_PAIRS and PROPERTY_SEED run it at length, or again from one seed.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, test } from 'vitest';
import { openDriver } from '../../src/adapters/open.ts';
import { createComparison } from '../../src/comparison/comparison.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { both, SIDES } from '../../src/model/sides.ts';
import { singleQuoted } from '../../src/queries/sql.ts';
import { never, openFile, portable } from '../support/compare.ts';
import { tempDir } from '../support/duck.ts';
import { expectAsOracle } from '../support/property/expect-as-oracle.ts';
import { randomPair, selectOf, settingsOf } from '../support/property/tables.ts';

const first = Number(process.env.PROPERTY_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.PROPERTY_PAIRS ?? 240) }, (_, index) => first + index);

/** So small that a few hundred rows need samples, slices and sketches that carry one-sided keys. */
const STARVED = {
  sampleLeads: 10,
  exactLeads: 15,
  sketchKeys: 60,
  exactKeys: 100,
  listedKeys: 8,
  repeatedKeys: 4,
  batchColumns: 2,
  medianRows: 30,
  exactCells: 50,
};

// Starting DuckDB costs more than a pair does, so one writer serves them all and this driver keeps the reader open.
const folder = tempDir();
const writer = await (await DuckDBInstance.create()).connect();
const keeper = await openDriver({ type: 'files', path: folder });
await keeper.query('SELECT 1', { signal: never });
afterAll(() => keeper.close());

test.each(seeds)('random pair %i is judged as the oracle judges it', async (seed) => {
  const pair = randomPair(seed);
  const starved = seed % 3 === 0;
  const names = both((side) => `${side}_${seed}`);
  const paths = both((side) => join(folder, `${names[side]}.parquet`));
  for (const side of SIDES) await writer.run(`COPY (${selectOf(pair, side)}) TO ${singleQuoted(paths[side])}`);
  const spec = { name: 't', names, ...settingsOf(pair) };
  const driver = await openFile(folder);
  const drivers = { old: driver, new: seed % 2 ? driver : portable(driver) };
  const limits = { ...limitsFor(drivers.new.remote), ...(starved && STARVED) };
  const result = await createComparison(drivers, spec, undefined, limits).run(never);
  for (const side of SIDES) rmSync(paths[side]);
  expectAsOracle(result, pair, starved);
});
