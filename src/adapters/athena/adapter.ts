import type { Adapter, DbtTarget } from '../adapter.ts';
import { type AthenaConnection, DEFAULT_CATALOG, settings } from './settings.ts';

export const athena: Adapter<AthenaConnection> = {
  type: 'athena',
  settings,
  open: async (connection) => (await import('./athena-driver.ts')).createAthenaDriver(connection),
  home: ({ catalog = DEFAULT_CATALOG, database }) => ({ catalog: catalog.toLowerCase(), schema: database }),
  placeVariables: [
    'AWS_PROFILE',
    'AWS_DEFAULT_PROFILE',
    'AWS_REGION',
    'AWS_DEFAULT_REGION',
    'AWS_ENDPOINT_URL',
    'AWS_ENDPOINT_URL_ATHENA',
  ],
  placeBesideSecret: ['region', 'profile', 'endpoint', 'assume_role_arn'],
  externalPackages: ['@aws-sdk/*', '@smithy/*', 'proxy-agent'],
  init: { label: 'Athena', usualSide: 'old', secretsFrom: 'the AWS credential chain' },
  dbt: {
    types: ['athena'],
    dialect: 'trino',
    grammar: 'trino',
    connection: fromDbt,
    defaultStrategy: 'insert_overwrite',
    crossesCatalogs: true,
  },
};

function fromDbt(target: DbtTarget): AthenaConnection {
  // The three belong together, and are often variables that default to nothing.
  const key = (name: string) => target.keptSecret(`aws_${name}`, 'AWS_ACCESS_KEY_ID');
  return {
    type: 'athena',
    region: target.text('region_name'),
    // dbt's database is Athena's catalog, and dbt's schema is Athena's database.
    catalog: target.text('database', 'catalog'),
    database: target.required('schema'),
    workgroup: target.text('work_group'),
    profile: target.text('aws_profile_name'),
    access_key_id: key('access_key_id'),
    secret_access_key: key('secret_access_key'),
    session_token: key('session_token'),
    assume_role_arn: target.text('assume_role_arn'),
    assume_role_external_id: target.text('assume_role_external_id'),
    assume_role_session_name: target.text('assume_role_session_name'),
    assume_role_duration_seconds: target.text('assume_role_duration_seconds'),
    output_location: target.text('s3_staging_dir'),
    endpoint: target.text('endpoint_url'),
  };
}
