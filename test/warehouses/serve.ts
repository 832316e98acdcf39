// `npm run warehouses [-- FOLDER]`: Trino and Spark with the demo loaded, until Ctrl+C.
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseDocument, stringify } from 'yaml';
import { writeDemo } from '../../src/demo/demo.ts';
import { messageOf } from '../../src/model/errors.ts';
import { cacheFolder } from './harness/install.ts';
import { type Engine, openWarehouses, type Warehouses } from './harness/warehouses.ts';
import { setup } from './setup.ts';

const SIDE_OF = { trino: 'old', spark: 'new' };
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

// Kept between runs, and with it the tables and pinned keys that were added.
const folder = resolve(process.env.INIT_CWD ?? '', process.argv[2] ?? join(cacheFolder(), 'warehouses'));

async function fingerprint(path: string) {
  const inside = (await stat(path)).isDirectory() ? await readdir(path, { recursive: true }) : [''];
  const files = await Promise.all(inside.map((name) => stat(join(path, name))));
  return files.map(({ size, mtimeMs }) => `${size}@${mtimeMs}`).join();
}

/** Returns a function that loads whatever has appeared or changed in the engine's folder since its last call. */
function loader(warehouses: Warehouses, engine: Engine) {
  const loaded = new Map<string, string>();
  return async (announce: boolean) => {
    for (const entry of await readdir(join(folder, SIDE_OF[engine]), { withFileTypes: true })) {
      if (entry.name.startsWith('.')) continue;
      const path = join(folder, SIDE_OF[engine], entry.name);
      const version = await fingerprint(path).catch(() => undefined);
      if (version === loaded.get(path)) continue;
      loaded.set(path, version);
      const [, table, iceberg] = /^(.*?)(\.iceberg)?(\.parquet)?$/s.exec(entry.name);
      try {
        await warehouses.loadParquet(engine, table, path, { iceberg: Boolean(iceberg) });
        if (announce) console.log(`Loaded ${table} into ${engine}.`);
      } catch (error) {
        console.error(`Could not load ${path} as Parquet: ${messageOf(error).split('\n')[0]}`);
      }
    }
  };
}

async function serve(signal: AbortSignal) {
  const { configPath } = await writeDemo(folder);
  const warehouses = await openWarehouses('demo');
  const loaders = [loader(warehouses, 'trino'), loader(warehouses, 'spark')];
  await Promise.all(loaders.map((load) => load(false)));

  const config = parseDocument(await readFile(configPath, 'utf8'));
  config.setIn(['environments', 'warehouses'], warehouses.environment);
  config.setIn(['defaults', 'environment'], 'warehouses');
  await writeFile(configPath, config.toString({ lineWidth: 0 }));

  const variables = Object.entries(warehouses.variables).map((pair) => pair.join('='));
  console.log(`
${stringify({ version: 1, environments: { warehouses: warehouses.environment } })}
That environment is in ${configPath}. In another terminal:

  export ${variables.join(' ')}
  node '${CLI}' --config '${configPath}'

To add a table, copy NAME.parquet, or a folder NAME of Parquet files, into
  ${join(folder, 'old')}  for Athena (Trino); NAME.iceberg.parquet makes an Iceberg table
  ${join(folder, 'new')}  for Databricks (Spark)

To run tests on this pair, set DRIFTSCOPE_ENGINES=${process.env.DRIFTSCOPE_ENGINES}

Ready. Ctrl+C stops the engines.`);

  while (!signal.aborted) {
    await sleep(1000);
    await Promise.all(loaders.map((load) => load(true)));
  }
  await warehouses.close();
}

let stopEngines: (() => Promise<void>) | undefined;
try {
  console.log('Starting Trino and Spark…');
  stopEngines = await setup();
  const interrupted = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interrupted.abort());
  await serve(interrupted.signal);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
} finally {
  await stopEngines?.();
  process.exit();
}
