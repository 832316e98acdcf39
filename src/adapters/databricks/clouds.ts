// What a workspace's host name says of the cloud that it is in.
export type Cloud = 'aws' | 'azure' | 'google';

const PUBLIC_AUTHORITY = 'login.microsoftonline.com';

/** Where Entra ID is, by the domain of an Azure workspace. */
const AUTHORITIES = Object.entries({
  '.azuredatabricks.net': PUBLIC_AUTHORITY,
  '.databricks.azure.us': 'login.microsoftonline.us',
  '.databricks.azure.cn': 'login.chinacloudapi.cn',
});

const authorityByHost = ({ hostname }: URL) => AUTHORITIES.find(([domain]) => hostname.endsWith(domain))?.[1];

export function cloudOf(url: URL): Cloud {
  if (authorityByHost(url)) return 'azure';
  return url.hostname.endsWith('.gcp.databricks.com') ? 'google' : 'aws';
}

export function entraAuthority(url: URL): string {
  const given = process.env.AZURE_AUTHORITY_HOST?.replace(/^https:\/\/|\/$/g, '');
  return given || (authorityByHost(url) ?? PUBLIC_AUTHORITY);
}
