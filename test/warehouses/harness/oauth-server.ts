import { createHash, randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

export const SERVICE_PRINCIPAL = { client_id: 'local-principal', client_secret: 'dose-local-not-a-secret' };
export const IDENTITY_TOKEN = 'identity-not-a-secret';

/** A workspace's token endpoint: client credentials, token exchange, authorization codes with PKCE, and single-use refresh tokens. */
export function createOAuthServer() {
  const accessTokens = new Set<string>();
  const refreshTokens = new Set<string>();
  const challenges = new Map<string, string>();

  function isValid(form: URLSearchParams, authorization?: string) {
    switch (form.get('grant_type')) {
      case 'client_credentials':
        return authorization === `Basic ${btoa(Object.values(SERVICE_PRINCIPAL).join(':'))}`;
      case 'urn:ietf:params:oauth:grant-type:token-exchange':
        return (
          form.get('client_id') === SERVICE_PRINCIPAL.client_id &&
          form.get('subject_token') === IDENTITY_TOKEN &&
          form.get('subject_token_type') === 'urn:ietf:params:oauth:token-type:jwt'
        );
      case 'authorization_code':
        return (
          challenges.get(form.get('code')) ===
          createHash('sha256').update(form.get('code_verifier')).digest('base64url')
        );
      default:
        return refreshTokens.delete(form.get('refresh_token'));
    }
  }

  /** A scope covers itself with any further modifier, and `all-apis` covers all. */
  function isAssigned(scope: string) {
    const asked = scope.split(':');
    return server.secretScope === 'all-apis' || server.secretScope.split(':').every((part) => asked.includes(part));
  }

  const server = {
    /** What the service principal's secret is scoped to. */
    secretScope: 'all-apis',
    /** Why the workspace turns a sign-in away before it gets here. */
    blocked: '',
    /** The Entra ID tenant of a workspace on Azure. */
    tenant: '',
    /** The scope of each request for a service principal's token. */
    scopes: [] as string[],
    /** The grant type of every token handed out. */
    grants: [] as string[],
    /** How many of the coming tokens claim to have expired already. */
    staleTokens: 0,
    accepts: (authorization = '') => accessTokens.has(authorization.replace('Bearer ', '')),
    revoke: () => accessTokens.clear(),
    reset: () =>
      Object.assign(server, {
        grants: [],
        staleTokens: 0,
        secretScope: 'all-apis',
        blocked: '',
        tenant: '',
        scopes: [],
      }),

    /** Where a browser is sent once its user has signed in at this address. */
    approve(address: string) {
      const asked = new URL(address).searchParams;
      const code = randomUUID();
      challenges.set(code, asked.get('code_challenge'));
      return `${asked.get('redirect_uri')}?${new URLSearchParams({ code, state: asked.get('state') })}`;
    },

    answer({ method, headers }: IncomingMessage, body: Buffer, response: ServerResponse) {
      const send = (status: number, value: object) =>
        void response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(value));
      const issuer = `https://${headers.host}/oidc`;
      if (method === 'GET') return send(200, { issuer, token_endpoint: `${issuer}/v1/token` });
      const form = new URLSearchParams(body.toString());
      if (!isValid(form, headers.authorization)) return send(401, { error: 'invalid_client' });
      if (form.get('grant_type') === 'client_credentials') {
        const scope = form.get('scope');
        server.scopes.push(scope);
        const error_description = `Scopes '${scope}' are not assigned to the client ${SERVICE_PRINCIPAL.client_id}`;
        if (!isAssigned(scope)) return send(403, { error: 'access_denied', error_description });
      }
      server.grants.push(form.get('grant_type'));
      const expires_in = server.staleTokens-- > 0 ? -1 : 3600;
      const exp = Date.now() / 1000 + expires_in;
      const tokens = {
        access_token: `e30.${btoa(JSON.stringify({ exp }))}.${randomUUID()}`,
        refresh_token: randomUUID(),
      };
      accessTokens.add(tokens.access_token);
      refreshTokens.add(tokens.refresh_token);
      send(200, { ...tokens, expires_in, token_type: 'Bearer' });
    },
  };
  return server;
}
