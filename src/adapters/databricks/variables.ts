import { fromHome } from '../home.ts';

export const variable = (name: string) => process.env[`DATABRICKS_${name}`]?.trim() || undefined;

export const hostVariable = () => variable('HOST') ?? variable('SERVER_HOSTNAME');

/** Where the Databricks CLI and SDKs keep their profiles. */
export function profilesPath(): string {
  return fromHome(variable('CONFIG_FILE') ?? '~/.databrickscfg');
}
