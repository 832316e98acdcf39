// Tokens of a sign-in that `databricks auth login` or `az login` made. Each CLI stores them in a form of its own.
import { askCli } from './ask-cli.ts';
import { AZURE_APPLICATION } from './azure-tokens.ts';
import { type Token, tokenOf } from './tokens.ts';
import { variable } from './variables.ts';

/** These would point the CLI at another workspace or identity than it is asked for. */
const OVERRIDES = /^DATABRICKS_(HOST|TOKEN|CLIENT_ID|CLIENT_SECRET|AUTH_TYPE|CONFIG_PROFILE)$/;

export function databricksCliToken(url: URL, profile: string | undefined): Promise<Token> {
  const [flag, value] = profile ? ['--profile', profile] : ['--host', url.origin];
  return askCli(
    {
      name: 'The Databricks CLI',
      command: [variable('CLI_PATH') ?? 'databricks', 'auth', 'token', `${flag}=${value}`],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !OVERRIDES.test(name))),
      install: 'Install it, set DATABRICKS_CLI_PATH, or set `auth: browser`.',
      signIn: `Run \`databricks auth login ${flag} ${value}\`, then try again.`,
    },
    ({ access_token, expiry }) => tokenOf(access_token, Date.parse(String(expiry))),
  );
}

export function azureCliToken(tenantId: string | undefined): Promise<Token> {
  const tenant = tenantId ? [`--tenant=${tenantId}`] : [];
  return askCli(
    {
      name: 'The Azure CLI',
      command: ['az', 'account', 'get-access-token', `--resource=${AZURE_APPLICATION}`, '--output=json', ...tenant],
      install: 'Install it, or set `auth: browser`.',
      signIn: 'Run `az login`, then try again.',
    },
    // Its time is local, and so is read as such.
    ({ accessToken, expiresOn }) => tokenOf(accessToken, Date.parse(String(expiresOn))),
  );
}
