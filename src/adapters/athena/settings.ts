import { dbtSecrets, maxConcurrentQueries } from '../remote/settings.ts';
import { type ConnectionOf, FLAG_ONLY, type Settings } from '../settings.ts';

export const DEFAULT_CATALOG = 'AwsDataCatalog';

export const settings = {
  database: {
    required: true,
    description: 'The Glue database that holds the tables.',
    init: { question: 'Athena database' },
  },
  region: {
    description: "By default, the AWS profile's or AWS_REGION.",
    init: { question: 'AWS region', otherwise: "the AWS profile's, or AWS_REGION" },
  },
  workgroup: { description: 'primary by default.', init: { question: 'Workgroup', otherwise: 'primary' } },
  profile: {
    description: 'An AWS profile. By default, the standard credential chain.',
    init: { question: 'AWS profile', otherwise: 'the standard credential chain' },
  },
  output_location: {
    description: 'An s3:// folder for results, if the workgroup sets none.',
    init: { question: 'S3 folder for query results', otherwise: "the workgroup's" },
  },
  catalog: { description: `${DEFAULT_CATALOG} by default.`, init: FLAG_ONLY },
  endpoint: {
    description: "A URL to use in place of the region's endpoint.",
    value: (is) => is.address,
    init: FLAG_ONLY,
  },
  access_key_id: { kind: 'secret', description: 'A variable that holds a key id, to use in place of the chain.' },
  secret_access_key: { kind: 'secret', description: "A variable that holds that key's secret." },
  session_token: { kind: 'secret', description: 'A variable that holds the session token of a temporary key.' },
  ...dbtSecrets,
  assume_role_arn: { description: 'A role to take on with those credentials.', init: FLAG_ONLY },
  assume_role_external_id: {
    description: "The external id that the role's trust policy asks for.",
    value: (is) => is.textOrEmpty,
    init: FLAG_ONLY,
  },
  assume_role_session_name: { description: "The name of the role's session. driftscope by default.", init: FLAG_ONLY },
  assume_role_duration_seconds: {
    description: "How long the role's session lasts before it is renewed: 900 to 43200. 3600 by default.",
    value: (is) => is.positiveInteger.or(is.text),
  },
  max_concurrent_queries: maxConcurrentQueries,
  usd_per_tb: { description: 'The price of a terabyte scanned, for the cost shown.', value: (is) => is.number.min(0) },
} satisfies Settings;

export type AthenaConnection = ConnectionOf<'athena', typeof settings>;
