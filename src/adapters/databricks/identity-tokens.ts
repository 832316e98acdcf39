// Tokens for a service principal that another identity provider vouches for: Entra ID, GitHub, or any that speaks OIDC.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';
import { messageOf, Problem } from '../../model/errors.ts';
import { clip } from '../../model/format.ts';
import { type Agent, throughProxy } from '../remote/agent.ts';
import { networkProblem } from '../remote/network.ts';
import { TRUST_CA_FILE } from '../remote/settings.ts';
import { Setback } from '../remote/waiting.ts';
import type { CredentialsOf } from './credentials.ts';
import { isTokenText, type Token } from './tokens.ts';
import { reasonInHeaders } from './transport.ts';

/** What Entra ID calls Azure Databricks, in every tenant. */
export const AZURE_APPLICATION = '2ff814a6-3304-4ab8-85cb-cd0e6f879c1d';
const ANSWER_WITHIN_MS = 30_000;

type Fields = Readonly<Record<string, unknown>>;

type TokenRequest = {
  readonly address: string;
  readonly form?: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
  /** Of those, the one that no message may repeat. */
  readonly secret: string;
  /** What to check if it is refused. */
  readonly advice: string;
};

async function send({ address, form, headers }: TokenRequest, agent: Agent) {
  const sent = request(address, {
    agent,
    method: form ? 'POST' : 'GET',
    headers: { ...headers, ...(form && { 'Content-Type': 'application/x-www-form-urlencoded' }) },
    signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
  }).end(form && String(new URLSearchParams(form)));
  // A later failure also ends the response, where it is met.
  sent.on('error', () => {});
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const inHeaders = reasonInHeaders((name) => response.headers[name]?.toString());
  return { status: response.statusCode ?? 0, inHeaders, body: await text(response) };
}

function fieldsOf(body: string): Fields {
  try {
    return JSON.parse(body) ?? {};
  } catch {
    return {};
  }
}

async function askFor(asked: TokenRequest, agent: Agent): Promise<Token> {
  const name = `the sign-in at ${new URL(asked.address).host}${throughProxy(asked.address)}`;
  const { status, inHeaders, body } = await send(asked, agent).catch((error: unknown) => {
    const peer = { name, settings: 'HTTPS_PROXY', trust: TRUST_CA_FILE, answered: false };
    throw networkProblem(error, messageOf(error), peer);
  });
  // GitHub's answer has only a `value`.
  const { value, access_token = value, expires_in, error, message, error_description = message } = fieldsOf(body);
  if (isTokenText(access_token)) return { text: access_token, expires: Date.now() + 1000 * Number(expires_in) };
  const said = [`HTTP ${status}`, inHeaders, error, error_description].filter(Boolean).join(': ');
  const reason = clip(said.replaceAll(asked.secret, '…').replace(/\s+/g, ' '), 500);
  if (status === 429 || status >= 500) throw new Setback('reconnecting', `No token came from ${name} (${reason}).`);
  throw new Problem('connection', `No token came from ${name} (${reason}). ${asked.advice}`);
}

export function entraToken({ tenantId, clientId, clientSecret }: CredentialsOf<'entra'>, agent: Agent): Promise<Token> {
  const authority = (process.env.AZURE_AUTHORITY_HOST || 'login.microsoftonline.com').replace(/^https:\/\/|\/$/g, '');
  const principal = { client_id: clientId, client_secret: clientSecret };
  return askFor(
    {
      address: `https://${authority}/${encodeURIComponent(tenantId)}/oauth2/v2.0/token`,
      form: { ...principal, grant_type: 'client_credentials', scope: `${AZURE_APPLICATION}/.default` },
      secret: clientSecret,
      advice: "Check the tenant, the client id, and that the principal's secret has not expired.",
    },
    agent,
  );
}

async function githubIdentity(audience: string, agent: Agent): Promise<string> {
  const { ACTIONS_ID_TOKEN_REQUEST_URL: given = '', ACTIONS_ID_TOKEN_REQUEST_TOKEN: secret } = process.env;
  const advice = 'Run it in a GitHub job that has the permission `id-token: write`.';
  if (!URL.canParse(given) || !isTokenText(secret)) {
    throw new Problem('connection', `GitHub offers no identity token for github-oidc. ${advice}`);
  }
  const address = new URL(given);
  address.searchParams.set('audience', audience);
  const headers = { Authorization: `Bearer ${secret}` };
  return (await askFor({ address: address.href, headers, secret, advice }, agent)).text;
}

/** Read anew each time, since it is short-lived and replaced in place. */
async function storedIdentity({ auth, from }: CredentialsOf<'env-oidc' | 'file-oidc'>): Promise<string> {
  const found = auth === 'env-oidc' ? process.env[from] : await readFile(from, 'utf8').catch(() => undefined);
  if (found?.trim()) return found.trim();
  throw new Problem('connection', `There is no identity token in ${from}, where ${auth} looks for it.`);
}

export async function federatedToken(
  url: URL,
  credentials: CredentialsOf<'env-oidc' | 'file-oidc' | 'github-oidc'>,
  agent: Agent,
): Promise<Token> {
  const address = `${url.origin}/oidc/v1/token`;
  const identity = await (credentials.auth === 'github-oidc'
    ? githubIdentity(credentials.audience ?? address, agent)
    : storedIdentity(credentials));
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
