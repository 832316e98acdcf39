import type { Adapter, DbtTarget } from '../adapter.ts';
import { type DatabricksConnection, settings } from './settings.ts';
import { hostVariable, variable } from './variables.ts';

export const databricks: Adapter<DatabricksConnection> = {
  type: 'databricks',
  settings,
  open: async (connection) => (await import('./databricks-driver.ts')).createDatabricksDriver(connection),
  home: ({ catalog = '', schema }) => ({ catalog: catalog.toLowerCase(), schema }),
  placeVariables: ['DATABRICKS_HOST', 'DATABRICKS_CONFIG_PROFILE', 'DATABRICKS_CONFIG_FILE'],
  externalPackages: ['@databricks/sql', '@azure/msal-node', 'google-auth-library', 'proxy-agent'],
  init: { label: 'Databricks', usualSide: 'new', secretsFrom: 'the DATABRICKS_* variables or ~/.databrickscfg' },
  dbt: {
    types: ['databricks', 'spark', 'glue'],
    dialect: 'spark',
    grammar: 'databricks',
    connection: fromDbt,
    crossesCatalogs: true,
    backslashEscapes: true,
  },
};

function fromDbt(target: DbtTarget): DatabricksConnection {
  const place = {
    type: 'databricks',
    host: target.text('host'),
    http_path: target.text('http_path'),
    catalog:
      target.text('catalog', 'database') ??
      target.textIn('session_properties', 'databricks.catalog') ??
      'hive_metastore',
    schema: target.required('schema'),
  } as const;
  const hasPrincipal = target.has('azure_client_secret') || target.has('client_secret');
  if (hasPrincipal ? !target.isEmptyNow('token') : target.has('token')) {
    return { ...place, auth: 'token', token: target.secret('token', 'DATABRICKS_TOKEN', { host: hostVariable() }) };
  }
  if (target.has('azure_client_secret')) {
    const azure_client_secret = target.secret('azure_client_secret', 'ARM_CLIENT_SECRET', {
      azure_client_id: process.env.ARM_CLIENT_ID,
    });
    return {
      ...place,
      auth: 'azure-client-secret',
      azure_client_id: target.text('azure_client_id'),
      azure_client_secret,
    };
  }
  if (target.has('client_secret')) {
    const client_secret = target.secret('client_secret', 'DATABRICKS_CLIENT_SECRET', {
      client_id: variable('CLIENT_ID'),
    });
    return { ...place, auth: 'oauth-m2m', client_id: target.text('client_id'), client_secret };
  }
  return { ...place, auth: target.has('auth_type') ? 'browser' : undefined };
}
