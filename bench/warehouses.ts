// The tall table across Trino and Spark, beside the plain method on Spark: sums, medians and trimmed sums through
// percentile_approx, then key counts through joins.
import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openDriver } from '../src/adapters/registry.ts';
import { openWarehouses } from '../test/warehouses/harness/warehouses.ts';
import { setup } from '../test/warehouses/setup.ts';
import { columnsOf, FOLDER, fileOf, tall } from './data.ts';
import { CLI, heading, inTurns, ratio, row, seconds, stopwatch, timed } from './measure.ts';

const PLAIN_LIMIT_SECONDS = 300;

async function plainMethod(connection, columns: string[], signal: AbortSignal): Promise<void> {
  const spark = await openDriver(connection);
  const ask = async (outputs: string[], from: string) => {
    const select = outputs.map((sql, index) => `CAST(${sql} AS STRING) AS c${index}`).join(', ');
    return (await spark.query(`SELECT ${select} FROM ${from}`, { signal })).rows[0];
  };
  try {
    for (const table of ['tall_old', 'tall_new']) {
      const quantiles = await ask(
        columns.map((name) => `percentile_approx(${name}, array(0.0001, 0.5, 0.9999), 1000000)`),
        table,
      );
      const totals = columns.flatMap((name, index) => {
        const [low, , high] = JSON.parse(quantiles[index]);
        return [
          `sum(${name})`,
          `min(${name})`,
          `max(${name})`,
          `sum(${name}) FILTER (WHERE ${name} BETWEEN ${low} AND ${high})`,
        ];
      });
      await ask(totals, table);
    }
    await ask(['count(*)', 'count(o.id)', 'count(n.id)'], 'tall_old o FULL JOIN tall_new n ON o.id = n.id');
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await spark.close();
  }
}

export async function benchWarehouses(): Promise<void> {
  Object.assign(process.env, { AWS_EC2_METADATA_DISABLED: 'true' });
  const shape = tall(10_000_000);
  const files = {
    old: await fileOf(shape, 'old'),
    agree: await fileOf(shape, 'agree'),
    drift: await fileOf(shape, 'drift'),
  };
  const stop = await setup();
  const warehouses = await openWarehouses();
  try {
    await warehouses.loadParquet('trino', 'tall_old', files.old);
    await warehouses.loadParquet('spark', 'tall_old', files.old);
    await warehouses.loadParquet('spark', 'tall_new', files.drift);
    await warehouses.loadParquet('spark', 'tall_agree', files.agree);
    const table = (name: string) => ({ composite_key: ['id'], names: { old: 'tall_old', new: name } });
    const config = join(FOLDER, 'warehouses.yml');
    const tables = { agree: table('tall_agree'), drift: table('tall_new') };
    writeFileSync(config, JSON.stringify({ version: 1, environments: { pair: warehouses.environment }, tables }));
    const across = (name: string) => () =>
      timed([CLI, 'compare', '--config', config, '--table', name], {
        env: { ...process.env, ...warehouses.variables },
      });

    // Warms up both JVMs.
    await across('agree')();
    const { agree, drift, local } = await inTurns(1, {
      agree: across('agree'),
      drift: across('drift'),
      local: () => timed([CLI, 'compare', files.old, files.drift, '--key', 'id']),
    });
    assert.deepEqual([agree.code, drift.code, local.code], [0, 1, 1]);
    const limit = AbortSignal.timeout(PLAIN_LIMIT_SECONDS * 1000);
    const plain = await stopwatch(() => plainMethod(warehouses.connections.spark, columnsOf(shape).measures, limit));
    const atLeast = limit.aborted ? 'over ' : '';

    heading('10 million × 12', '`compare`', 'The plain method on Spark', 'Faster by');
    const results = {
      'Trino against Spark, agree': agree,
      'Trino against Spark, drift': drift,
      'Local files, drift': local,
    };
    for (const [title, time] of Object.entries(results)) {
      row(title, seconds(time), atLeast + seconds(plain), atLeast + ratio(plain, time));
    }
  } finally {
    await warehouses.close();
    await stop?.();
  }
}
