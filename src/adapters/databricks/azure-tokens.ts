// Tokens from Entra ID, for a service principal or for the machine's managed identity.
import { messageOf } from '../../model/errors.ts';
import type { Agent } from '../remote/agent.ts';
import { entraAuthority } from './clouds.ts';
import { githubIdentity, storedIdentity } from './identity-tokens.ts';
import type { CredentialsOf } from './sign-in-ways.ts';
import { askFor, noToken, send, signInAt } from './token-request.ts';
import type { Token } from './tokens.ts';

/** What Entra ID calls Azure Databricks, in every tenant. */
export const AZURE_APPLICATION = '2ff814a6-3304-4ab8-85cb-cd0e6f879c1d';

type Principal = { readonly tenantId?: string; readonly clientId: string };
/** The principal's own secret, or an identity token that it trusts. */
type Proof = { readonly kind: 'secret' | 'identity'; readonly text: string };

/** A workspace's sign-in page redirects to that of its tenant. */
async function tenantOf(url: URL, agent: Agent): Promise<string> {
  const address = `${url.origin}/aad/auth`;
  const { status, heading, location = '' } = await send({ address }, agent);
  const tenant = /^https:\/\/[^/]+\/([^/]+)\/oauth2\//.exec(location)?.[1];
  if (tenant) return tenant;
  const advice = "Set ARM_TENANT_ID, or the profile's `azure_tenant_id`.";
  throw noToken(signInAt(address, agent), `it names no Azure tenant: ${heading}`, advice, status);
}

async function entraToken(url: URL, { tenantId, clientId }: Principal, proof: Proof, agent: Agent): Promise<Token> {
  const tenant = encodeURIComponent(tenantId ?? (await tenantOf(url, agent)));
  const form = { client_id: clientId, grant_type: 'client_credentials', scope: `${AZURE_APPLICATION}/.default` };
  const client_assertion_type = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';
  const isSecret = proof.kind === 'secret';
  return askFor(
    {
      address: `https://${entraAuthority(url)}/${tenant}/oauth2/v2.0/token`,
      form: isSecret
        ? { ...form, client_secret: proof.text }
        : { ...form, client_assertion_type, client_assertion: proof.text },
      secret: proof.text,
      advice: `Check the tenant, the client id, and ${isSecret ? "that the principal's secret has not expired" : "the principal's federated credential"}.`,
    },
    agent,
  );
}

export async function principalToken(
  url: URL,
  credentials: CredentialsOf<'azure-client-secret' | 'github-oidc-azure'>,
  agent: Agent,
): Promise<Token> {
  const proof: Proof = credentials.clientSecret
    ? { kind: 'secret', text: credentials.clientSecret }
    : { kind: 'identity', text: await githubIdentity('api://AzureADTokenExchange', agent) };
  return entraToken(url, credentials, proof, agent);
}

/** Microsoft's library knows where a virtual machine, App Service, Arc and the others each keep their identity. */
async function machineToken(userAssignedClientId: string | undefined): Promise<Token> {
  const { ManagedIdentityApplication } = await import('@azure/msal-node');
  try {
    const identity = new ManagedIdentityApplication({ managedIdentityIdParams: { userAssignedClientId } });
    const { accessToken, expiresOn } = await identity.acquireToken({ resource: AZURE_APPLICATION, forceRefresh: true });
    return { text: accessToken, expires: Number(expiresOn) };
  } catch (error) {
    const advice = 'Run it on an Azure machine that has one. For a user-assigned one, set ARM_CLIENT_ID.';
    const said = messageOf(error).replace(/[\w() ]+: Not Available( -)?/g, '');
    throw noToken('the managed identity', said.replace(/ -$/, ''), advice);
  }
}

export async function managedIdentityToken(url: URL, given: string | undefined, agent: Agent): Promise<Token> {
  // Kubernetes gives a pod its identity in a file.
  const { AZURE_FEDERATED_TOKEN_FILE: file, AZURE_TENANT_ID: tenantId, AZURE_CLIENT_ID } = process.env;
  const clientId = given ?? AZURE_CLIENT_ID;
  if (!file || !clientId) return machineToken(given);
  return entraToken(url, { tenantId, clientId }, { kind: 'identity', text: await storedIdentity('file', file) }, agent);
}
