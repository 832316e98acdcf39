// The explorer with a new side that bills for scans, and that waits, fails or crashes when a file tells it to.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { runExplorer } from '../../src/commands/launch.ts';
import { lazily, runProcess } from '../../src/commands/process.ts';
import type { Driver } from '../../src/engine/driver.ts';
import { Problem } from '../../src/model/errors.ts';
import { openProject } from '../../src/project/open.ts';

const orders = process.argv[2];
const note = (event: string) => appendFileSync(join(orders, 'journal'), `${event}\n`);

function told(order: string, sql: string) {
  try {
    return new RegExp(readFileSync(join(orders, order), 'utf8')).test(sql);
  } catch {
    return false;
  }
}

function behaveLikeAWarehouse(driver: Driver) {
  const query = driver.query.bind(driver);
  const listTables = driver.listTables.bind(driver);
  const refuse = (sql: string) => {
    if (told('fail', sql)) throw new Problem('connection', 'The sign-in has expired. Sign in again.');
  };
  driver.priceUsd = (bytes) => (bytes / 1e12) * 5;
  driver.listTables = async (context) => {
    refuse('');
    return listTables(context);
  };
  driver.query = async (sql, context) => {
    refuse(sql);
    note('sent');
    if (told('hold', sql)) note('held');
    while (told('hold', sql) && !context.signal.aborted) {
      context.onWaiting?.('starting');
      await sleep(20);
    }
    if (context.signal.aborted) {
      // A service takes a moment to confirm.
      await sleep(300);
      note('cancelled');
      throw context.signal.reason;
    }
    context.onWaiting?.(undefined);
    context.onScanned?.(10e9);
    return query(sql, context);
  };
}

const watchForCrash = setInterval(() => {
  if (!existsSync(join(orders, 'crash'))) return;
  clearInterval(watchForCrash);
  throw new Error('Something broke.');
}, 20);

const action = lazily(
  async () =>
    ({ signal }) =>
      runExplorer(
        'Opening',
        async () => {
          const project = await openProject({ env: 'local' });
          behaveLikeAWarehouse(project.drivers.new);
          return { kind: 'project', project, listFirst: true };
        },
        signal,
      ),
);
await runProcess(new Command().argument('<orders>').action(action));
