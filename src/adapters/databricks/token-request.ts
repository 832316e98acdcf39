// One HTTP request for a token, and the reason if none comes.
import { once } from 'node:events';
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { messageOf, Problem } from '../../model/errors.ts';
import { clip } from '../../model/format.ts';
import { type Agent, throughProxy } from '../remote/agent.ts';
import { fieldsOf } from '../remote/json.ts';
import { networkProblem } from '../remote/network.ts';
import { TRUST_CA_FILE } from '../remote/settings.ts';
import { Setback } from '../remote/waiting.ts';
import { type Token, tokenOf } from './tokens.ts';
import { reasonInBody, reasonInHeaders } from './transport.ts';

export const ANSWER_WITHIN_MS = 30_000;

type Request = {
  readonly address: string;
  /** Makes it a POST. */
  readonly form?: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
};

type TokenRequest = Request & {
  /** Of those, the one that no message may repeat. */
  readonly secret: string;
  /** What to check if it is refused. */
  readonly advice: string;
};

export const signInAt = (address: string, agent?: Agent) =>
  `the sign-in at ${new URL(address).host}${agent ? throughProxy(address) : ''}`;

export function unreachable(name: string, error: unknown): Problem {
  const peer = { name, settings: 'HTTPS_PROXY', trust: TRUST_CA_FILE, answered: false };
  return networkProblem(error, messageOf(error), peer);
}

/** A service that is busy or failing is asked again. */
export function noToken(name: string, said: string, advice: string, status = 0): Problem {
  const failure = `No token came from ${name} (${clip(said.replace(/\s+/g, ' '), 500)}).`;
  if (status === 429 || status >= 500) return new Setback('reconnecting', failure);
  return new Problem('connection', `${failure} ${advice}`);
}

/** Follows no redirect. Without an agent, it passes by any proxy. */
export async function send({ address, form, headers }: Request, agent?: Agent) {
  try {
    const sent = (address.startsWith('http:') ? plainRequest : secureRequest)(address, {
      agent: agent ?? false,
      method: form ? 'POST' : 'GET',
      headers: { ...(form && { 'Content-Type': 'application/x-www-form-urlencoded' }), ...headers },
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    }).end(form && String(new URLSearchParams(form)));
    // A later failure also ends the response, where it is met.
    sent.on('error', () => {});
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const inHeaders = reasonInHeaders((name) => response.headers[name]?.toString());
    return {
      status: response.statusCode ?? 0,
      /** The status, with any reason that Databricks gives beside it. */
      heading: [`HTTP ${response.statusCode}`, inHeaders].filter(Boolean).join(': '),
      location: response.headers.location,
      body: await text(response),
    };
  } catch (error) {
    throw unreachable(signInAt(address, agent), error);
  }
}

export async function askFor(asked: TokenRequest, agent?: Agent): Promise<Token> {
  const { status, heading, body } = await send(asked, agent);
  const fields = fieldsOf(body);
  const { expires_in, expires_on = Date.now() / 1000 + Number(expires_in) } = fields;
  // GitHub calls it `value`, and Azure DevOps `oidcToken`.
  const token = tokenOf(fields.access_token ?? fields.value ?? fields.oidcToken, 1000 * Number(expires_on));
  if (token) return token;
  // Any other answer than a refusal may hold a token.
  const reason = fields.error
    ? [fields.error, fields.error_description ?? fields.message]
    : [status >= 400 && reasonInBody(body)];
  const said = [heading, ...reason].filter(Boolean).join(': ');
  const inForm = String(new URLSearchParams({ '': asked.secret })).slice(1);
  const safe = said.replaceAll(asked.secret, '…').replaceAll(inForm, '…');
  throw noToken(signInAt(asked.address, agent), safe, asked.advice, status);
}
