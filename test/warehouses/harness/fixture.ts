import { join } from 'node:path';
import { afterAll, afterEach, expect } from 'vitest';
import { openDriver } from '../../../src/adapters/registry.ts';
import { createComparison } from '../../../src/comparison/comparison.ts';
import type { Driver } from '../../../src/engine/driver.ts';
import { limitsFor } from '../../../src/engine/limits.ts';
import type { Listener } from '../../../src/model/events.ts';
import type { TableSpec } from '../../../src/model/spec.ts';
import { tempDir, writeParquet } from '../../support/duck.ts';
import type { LoadOptions } from './parquet.ts';
import { startPostgres } from './postgres.ts';
import { type Engine, openWarehouses } from './warehouses.ts';

/** What each service calls the steps of a statement's life. */
export const STEPS = {
  trino: {
    start: 'StartQueryExecution',
    poll: 'GetQueryExecution',
    fetch: 'GetQueryResults',
    stop: 'StopQueryExecution',
  },
  spark: { start: 'ExecuteStatement', poll: 'GetOperationStatus', fetch: 'FetchResults', stop: 'CancelOperation' },
};

/** Not the statements that open a session or describe a table. */
export const readsData = (sql: string) => !/^(SET|DESCRIBE|EXPLAIN|SELECT typeof)/.test(sql);

export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 120_000, interval: 50 });

/** A context that keeps what the driver tells it. */
export function watch() {
  const controller = new AbortController();
  const waiting: (string | undefined)[] = [];
  const scanned: number[] = [];
  return {
    signal: controller.signal,
    abort: (reason?: Error) => controller.abort(reason),
    waiting,
    scanned,
    onWaiting: (reason: string | undefined) => void waiting.push(reason),
    onScanned: (bytes: number) => void scanned.push(bytes),
  };
}

/** Warehouses for one test file. After each test its drivers are closed and the gateways forget everything. */
export async function useWarehouses() {
  const warehouses = await openWarehouses();
  const drivers: Driver[] = [];
  afterEach(async () => {
    for (const gateway of Object.values(warehouses.gateways)) gateway.faults.clear();
    await Promise.all(drivers.splice(0).map((driver) => driver.close()));
    await warehouses.reset();
  });
  afterAll(() => warehouses.close());
  return {
    ...warehouses,
    async open(engine: keyof typeof warehouses.connections, settings = {}) {
      const driver = await openDriver({ ...warehouses.connections[engine], ...settings });
      drivers.push(driver);
      return driver;
    },
    /** Compares a table on Trino, as the old side, with one on Spark. */
    async compare(spec: TableSpec, signal = new AbortController().signal, listener?: Listener, limits = {}) {
      const drivers = { old: await this.open('trino'), new: await this.open('spark') };
      return createComparison(drivers, spec, listener, { ...limitsFor(true), ...limits }).run(signal);
    },
    /** Makes a table on each engine from a DuckDB SELECT. */
    async load(engines: readonly Engine[], table: string, select: string, options?: LoadOptions) {
      const path = await writeParquet(join(tempDir(), `${table}.parquet`), select);
      await Promise.all(engines.map((engine) => warehouses.loadParquet(engine, table, path, options)));
      return path;
    },
  };
}

/** PostgreSQL for one test file. After each test its drivers are closed. */
export async function usePostgres() {
  const server = await startPostgres();
  const drivers: Driver[] = [];
  afterEach(() => Promise.all(drivers.splice(0).map((driver) => driver.close())));
  afterAll(() => server.stop());
  return {
    ...server,
    async open(settings = {}) {
      const driver = await openDriver({ ...server.connection, ...settings });
      drivers.push(driver);
      return driver;
    },
  };
}
