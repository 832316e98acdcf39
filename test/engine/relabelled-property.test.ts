// PROPERTY_PAIRS and PROPERTY_SEED run it at length, or again from one seed.
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, test } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { createComparison } from '../../src/comparison/comparison.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { both, SIDES } from '../../src/model/sides.ts';
import { singleQuoted } from '../../src/queries/sql.ts';
import { columnOf, exportOf, IN_SQL, never, openFile, pinned, portable } from '../support/compare.ts';
import { tempDir } from '../support/duck.ts';
import { groupsOf, isOneToOne, type Label, offMapping } from '../support/property/mapping-oracle.ts';
import { type Random, randomFrom } from '../support/property/random.ts';
import { relabelled } from '../support/relabelled-cases.ts';

const first = Number(process.env.PROPERTY_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.PROPERTY_PAIRS ?? 40) }, (_, index) => first + index);

const STARVED = {
  fewKeys: 2,
  mostListedKeys: 4,
  listedKeys: 6,
  repeatedKeys: 4,
  pageBytes: 30_000,
  batchColumns: 1,
  pairedValues: 3000,
};
const COLUMNS = ['a_sk', 'b_sk'] as const;
const SPELLINGS = [
  '#',
  '1000 - #',
  'md5(#::TEXT)',
  'unhex(md5(#::TEXT))',
  '# / 3',
  "DATE '2026-01-01' + #",
  `repeat('",', #)`,
];

type Row = { k: number; n: number; a_sk: Label; b_sk: Label };

function randomRows(random: Random, repeats: boolean) {
  const size = 1 + random.below(120);
  const variety = COLUMNS.map(() => random.pick([2, 8, size, 3 * size]));
  const label = (column: number) => (random.chance(0.05) ? null : random.below(variety[column] as number));
  const old = Array.from({ length: size }, (_, at): Row => {
    return { k: repeats ? random.below(size / 2) : at, n: random.below(2), a_sk: label(0), b_sk: label(1) };
  });
  const next = old.map((row) => ({ ...row }));
  const faulty = COLUMNS.filter(() => random.chance(0.4));
  for (const column of faulty) {
    for (let faults = random.pick([1, 1, 3, 30]); faults > 0; faults--) {
      const row = random.pick(next);
      const other = random.pick(repeats && random.chance(0.6) ? next.filter(({ k }) => k === row.k) : next);
      const [own, others] = [row[column], other[column]];
      const kind = random.pick(['swap', 'swap', 'wrong', 'unused', 'null', 'merge']);
      if (kind === 'merge') for (const each of next) each[column] = each[column] === own ? others : each[column];
      else row[column] = kind === 'null' ? null : kind === 'unused' ? 400 + faults : others;
      if (kind === 'swap') other[column] = own;
    }
  }
  const oneSided = (from: number) =>
    Array.from({ length: random.pick([0, 0, 2, 30]) }, (_, at) => ({
      k: from + at,
      n: 0,
      a_sk: label(0),
      b_sk: label(1),
    }));
  const shared = { old, new: next };
  return { shared, faulty, all: { old: [...old, ...oneSided(1000)], new: [...next, ...oneSided(2000)] } };
}

function selectOf(random: Random, rows: readonly Row[]): string {
  const labels = COLUMNS.map((name) => `${random.pick(SPELLINGS).replace('#', `${name}::INT`)} AS ${name}`);
  const listed = random.shuffled(rows).map(({ k, n, a_sk, b_sk }) => `(${k}, ${n}, ${a_sk}, ${b_sk})`);
  return `SELECT k, n, ${labels} FROM (VALUES ${listed}) v(k, n, a_sk, b_sk)`;
}

const folder = tempDir();
const writer = await (await DuckDBInstance.create()).connect();
const keeper = await openDriver({ type: 'files', path: folder });
await keeper.query('SELECT 1', { signal: never });
afterAll(() => keeper.close());

test.each(seeds)('random relabelled pair %i is judged as the oracle judges it', async (seed) => {
  const random = randomFrom(seed);
  const repeats = seed % 3 === 0;
  const { shared, faulty, all } = randomRows(random, repeats);
  const names = both((side) => `${side}_${seed}`);
  for (const side of SIDES) {
    await writer.run(
      `COPY (${selectOf(random, all[side])}) TO ${singleQuoted(join(folder, `${names[side]}.parquet`))}`,
    );
  }
  const driver = await openFile(folder);

  async function keysOff(starved: boolean, sameEngine: boolean) {
    const drivers = { old: driver, new: sameEngine ? driver : portable(driver) };
    const limits = {
      ...limitsFor(!sameEngine),
      ...(starved && { ...STARVED, ...IN_SQL }),
      ...(starved && !repeats && { pairedValues: 130 }),
    };
    const comparison = createComparison(
      drivers,
      { name: 't', names, ...pinned('k'), ...relabelled(...COLUMNS) },
      undefined,
      limits,
    );
    const result = await comparison.run(never);
    expect(result.error).toBeUndefined();
    const lines = await exportOf(comparison);
    return COLUMNS.map((name) => {
      const keys = lines.flatMap((line) => (line.column === name ? Number(line.key[0]) : [])).sort((a, b) => a - b);
      const verdict = keys.length ? 'values' : 'equal';
      expect(columnOf(result, name)).toMatchObject({ verdict, differing_rows: keys.length, estimated: false });
      return keys;
    });
  }
  const found = await keysOff(false, seed % 2 === 0);
  expect(await keysOff(true, seed % 2 === 1)).toEqual(found);

  for (const [at, name] of COLUMNS.entries()) {
    const keys = found[at] as number[];
    if (repeats) {
      const groups = both((side) =>
        groupsOf(shared[side].map((row) => ({ row: `${row.k}/${row.n}`, label: row[name] }))),
      );
      if (String(groups.old) !== String(groups.new)) expect(keys).not.toEqual([]);
      if (faulty.length === 0) expect(keys).toEqual([]);
      continue;
    }
    const links = shared.old.map((row, key) => ({ key, old: row[name], new: (shared.new[key] as Row)[name] }));
    const expected = offMapping(links);
    if (!expected.tied) expect(keys).toEqual(expected.keys);
    // However a tie went, the other keys map one to one, and would not with any of these.
    const rest = links.filter(({ key }) => !keys.includes(key));
    expect(isOneToOne(rest)).toBe(true);
    expect(links.filter((link) => keys.includes(link.key) && isOneToOne([link, ...rest]))).toEqual([]);
  }
});
