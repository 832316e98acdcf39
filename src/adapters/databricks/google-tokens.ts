// Google's identity token for a service account, which a workspace on Google Cloud takes as it is.
import { readFile } from 'node:fs/promises';
import { messageOf, Problem } from '../../model/errors.ts';
import type { Agent } from '../remote/agent.ts';
import { type Fields, fieldsOf } from '../remote/json.ts';
import type { CredentialsOf } from './sign-in-ways.ts';
import { ANSWER_WITHIN_MS, noToken, signInAt, unreachable } from './token-request.ts';
import type { Token } from './tokens.ts';

/** They last an hour. */
const USED_FOR_MS = 50 * 60_000;

const ADVICE = {
  'google-credentials': "Check that `google_credentials` is a service account's key, and still in use.",
  'google-id':
    'Run `gcloud auth application-default login`, as someone with the Service Account Token Creator role on `google_service_account`.',
};

type Google = CredentialsOf<keyof typeof ADVICE>;
/** As the library throws it. It also holds the request's secrets, so it is not kept as a cause. */
type Failure = { readonly status?: number; readonly config?: { readonly url?: URL } };

async function readKey(given: string): Promise<Fields> {
  const key = fieldsOf(await readFile(given, 'utf8').catch(() => given));
  if (key.type) return key;
  throw new Problem(
    'input',
    "`google_credentials` is neither the JSON of a service account's key nor a file that holds it.",
  );
}

async function identityFor(audience: string, credentials: Google, agent: Agent): Promise<string> {
  const { GoogleAuth, Impersonated } = await import('google-auth-library');
  // Given a project, it does not search the machine for one.
  const options = { projectId: 'none', clientOptions: { transporterOptions: { agent, timeout: ANSWER_WITHIN_MS } } };
  if (credentials.auth === 'google-credentials') {
    const account = new GoogleAuth({ ...options, credentials: await readKey(credentials.key) });
    return (await account.getIdTokenClient(audience)).idTokenProvider.fetchIdToken(audience);
  }
  const own = new GoogleAuth({ ...options, scopes: 'https://www.googleapis.com/auth/cloud-platform' });
  const account = new Impersonated({ sourceClient: await own.getClient(), targetPrincipal: credentials.account });
  return account.fetchIdToken(audience, { includeEmail: true });
}

export async function googleToken(url: URL, credentials: Google, agent: Agent): Promise<Token> {
  try {
    return { text: await identityFor(url.origin, credentials, agent), expires: Date.now() + USED_FOR_MS };
  } catch (error) {
    if (error instanceof Problem) throw error;
    const { status, config } = error as Failure;
    const name = config?.url ? signInAt(String(config.url), agent) : 'Google';
    if (config && !status) throw unreachable(name, error);
    // The parser quotes a file that is not JSON.
    const said = /JSON/.test(messageOf(error)) && !status ? 'the credentials are not a key in JSON' : messageOf(error);
    throw noToken(name, said, ADVICE[credentials.auth], status);
  }
}
