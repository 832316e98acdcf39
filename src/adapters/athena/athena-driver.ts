import { createHash } from 'node:crypto';
import type { Driver } from '../../engine/driver.ts';
import { trino } from '../../queries/dialects/trino/dialect.ts';
import { Calls } from '../remote/calls.ts';
import { describeQuery } from '../trino-engine/query-columns.ts';
import { AthenaApi } from './api.ts';
import { describe, listTables } from './catalog.ts';
import { runQuery } from './query.ts';
import type { AthenaConnection } from './settings.ts';
import { withDefaultProfile } from './variables.ts';

const USD_PER_TB = 5;
const MINIMUM_MB = 10;

export function createAthenaDriver(given: AthenaConnection): Driver {
  const connection = withDefaultProfile(given);
  const { database, access_key_id, max_concurrent_queries, usd_per_tb = USD_PER_TB } = connection;
  const api = new AthenaApi(connection);
  const calls = new Calls(max_concurrent_queries);
  return {
    label: `athena ${database}`,
    server: JSON.stringify([
      'athena',
      connection.region,
      connection.profile,
      connection.endpoint,
      connection.assume_role_arn,
      // Another key may be another account, whose tables have the same names.
      access_key_id && createHash('sha256').update(access_key_id).digest('hex'),
    ]),
    dialect: trino,
    remote: true,
    priceUsd: (bytes) => (Math.max(MINIMUM_MB, Math.ceil(bytes / 1e6)) / 1e6) * usd_per_tb,
    listTables: (caller) => calls.run(caller, (context) => listTables(api, context)),
    describe: (table, caller) => calls.run(caller, (context) => describe(api, table, context)),
    describeQuery,
    query: (sql, caller) => calls.run(caller, (context) => runQuery(api, sql, context)),
    async close() {
      await calls.close();
      api.close();
    },
  };
}
