import { devNull } from 'node:os';
import { defineConfig } from 'vitest/config';

const env = {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  DATABRICKS_TELEMETRY_DISABLED: '1',
  // A developer's own workspace and proxy, and a CI job's identity, stay out of reach.
  DATABRICKS_CONFIG_FILE: devNull,
  ACTIONS_ID_TOKEN_REQUEST_TOKEN: '',
  SYSTEM_ACCESSTOKEN: '',
  ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (/_proxy$/i.test(name) ? [[name, '']] : []))),
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'local',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['test/warehouses/**', 'test/browser/**'],
          // Components draw charts with other characters under NO_COLOR.
          env: { ...env, NO_COLOR: '' },
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'warehouses',
          include: ['test/warehouses/**/*.test.ts'],
          globalSetup: 'test/warehouses/setup.ts',
          fileParallelism: false,
          env,
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
      {
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          env,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
