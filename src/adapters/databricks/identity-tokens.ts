// Tokens that a workspace gives for the identity token of a job: GitHub's, Azure DevOps', or any that speaks OIDC.
import { readFile } from 'node:fs/promises';
import { Problem } from '../../model/errors.ts';
import type { Agent } from '../remote/agent.ts';
import type { CredentialsOf } from './sign-in-ways.ts';
import { askFor } from './token-request.ts';
import { isTokenText, type Token } from './tokens.ts';

export async function githubIdentity(audience: string, agent: Agent): Promise<string> {
  const { ACTIONS_ID_TOKEN_REQUEST_URL: given = '', ACTIONS_ID_TOKEN_REQUEST_TOKEN: secret } = process.env;
  const advice = 'Run it in a GitHub job that has the permission `id-token: write`.';
  if (!URL.canParse(given) || !isTokenText(secret)) {
    throw new Problem('connection', `GitHub offers no identity token. ${advice}`);
  }
  const address = new URL(given);
  address.searchParams.set('audience', audience);
  const headers = { Authorization: `Bearer ${secret}` };
  return (await askFor({ address: address.href, headers, secret, advice }, agent)).text;
}

async function devOpsIdentity(agent: Agent): Promise<string> {
  const system = (name: string) => process.env[`SYSTEM_${name}`] ?? '';
  const [organization, secret] = [system('TEAMFOUNDATIONCOLLECTIONURI').replace(/\/$/, ''), system('ACCESSTOKEN')];
  const advice = 'Run it in a pipeline step that has `SYSTEM_ACCESSTOKEN: $(System.AccessToken)` under `env`.';
  if (!URL.canParse(organization) || !isTokenText(secret)) {
    throw new Problem('connection', `Azure DevOps offers no identity token. ${advice}`);
  }
  const job = `hubs/${system('HOSTTYPE')}/plans/${system('PLANID')}/jobs/${system('JOBID')}`;
  const address = `${organization}/${system('TEAMPROJECTID')}/_apis/distributedtask/${job}/oidctoken?api-version=7.2-preview.1`;
  const headers = { Authorization: `Bearer ${secret}`, 'Content-Type': 'application/json' };
  return (await askFor({ address, form: {}, headers, secret, advice }, agent)).text;
}

/** Read anew each time, since it is short-lived and replaced in place. */
export async function storedIdentity(kind: 'variable' | 'file', name: string): Promise<string> {
  const found = kind === 'variable' ? process.env[name] : await readFile(name, 'utf8').catch(() => undefined);
  if (found?.trim()) return found.trim();
  throw new Problem('connection', `There is no identity token in the ${kind} ${name}.`);
}

type Federated = CredentialsOf<'env-oidc' | 'file-oidc' | 'github-oidc' | 'azure-devops-oidc'>;

function identityOf(credentials: Federated, audience: string, agent: Agent): Promise<string> {
  if ('from' in credentials)
    return storedIdentity(credentials.auth === 'env-oidc' ? 'variable' : 'file', credentials.from);
  return credentials.auth === 'github-oidc'
    ? githubIdentity(credentials.audience ?? audience, agent)
    : devOpsIdentity(agent);
}

export async function federatedToken(url: URL, credentials: Federated, agent: Agent): Promise<Token> {
  const address = `${url.origin}/oidc/v1/token`;
  const identity = await identityOf(credentials, address, agent);
  const form = {
    grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    subject_token: identity,
    scope: 'all-apis',
    // Without one, the account's own policy maps the identity to a user.
    ...(credentials.clientId && { client_id: credentials.clientId }),
  };
  const advice = "Check `client_id`, and the federation policy's issuer, subject and audience.";
  return askFor({ address, form, secret: identity, advice }, agent);
}
