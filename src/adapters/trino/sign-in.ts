// Where the server is and who asks, from the settings and the environment.
import { Problem } from '../../model/errors.ts';
import { portNumber } from '../remote/settings.ts';
import type { TrinoConnection } from './settings.ts';

export type SignIn = {
  readonly origin: string;
  /** The header's value. Never set over plain HTTP. */
  readonly authorization?: string;
  /** For a message: "the password of ann". */
  readonly described: string;
  readonly secrets: readonly string[];
};

const wrong = (message: string) => new Problem('input', message);

function originOf({ host, port, http_scheme = 'https' }: TrinoConnection): URL {
  const address = host.includes('://') ? host : `${http_scheme}://${host}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || url.href !== `${url.origin}/`) throw wrong("Trino's `host` must be a name such as trino.example.com.");
  if (url.protocol !== `${http_scheme}:`) {
    throw wrong(`Trino's \`host\` starts with ${url.protocol}//, and \`http_scheme\` is ${http_scheme}.`);
  }
  if (port !== undefined && port !== '') url.port = String(portNumber(port, 'Trino'));
  else if (http_scheme === 'http' && !/:\d+\/?$/.test(host)) url.port = '8080';
  return url;
}

/** The config's secret, else the environment's. */
function secretOf({ password, token }: TrinoConnection): { password?: string; token?: string } {
  if (password && token) throw wrong('Give Trino a `password` or a `token`, not both.');
  if (password !== undefined || token !== undefined) return { password, token };
  const { TRINO_TOKEN, TRINO_PASSWORD } = process.env;
  return TRINO_TOKEN ? { token: TRINO_TOKEN } : { password: TRINO_PASSWORD };
}

export function resolveSignIn(connection: TrinoConnection): SignIn {
  const { origin, protocol } = originOf(connection);
  const isPlain = protocol === 'http:';
  if (isPlain && (connection.password || connection.token)) {
    throw wrong('A password or token is never sent over plain HTTP. Leave out `http_scheme`, or the secret.');
  }
  const { password, token: given } = isPlain ? { password: undefined, token: undefined } : secretOf(connection);
  const token = given?.trim();
  if (token) return { origin, authorization: `Bearer ${token}`, described: 'the token', secrets: [token] };
  const { user } = connection;
  if (!user) throw wrong(`Trino needs a \`user\`${isPlain ? '' : ', or a token in TRINO_TOKEN'}.`);
  if (!password) return { origin, described: `${user} with no password or token`, secrets: [] };
  const encoded = Buffer.from(`${user}:${password}`).toString('base64');
  return {
    origin,
    authorization: `Basic ${encoded}`,
    described: `the password of ${user}`,
    secrets: [encoded, password],
  };
}
