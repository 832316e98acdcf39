// Connections for an HTTP client: through the proxy that the variables choose, and trusting further authorities.
import { readFileSync } from 'node:fs';
import type { ClientRequest } from 'node:http';
import { checkServerIdentity, createSecureContext, rootCertificates } from 'node:tls';
import { ProxyAgent } from 'proxy-agent';
import { PROXY_REFUSED } from './network.ts';
import { type PemFile, readPem } from './pem.ts';
import { proxyFor } from './proxy.ts';

/** Where dbt and the vendors' CLIs look for further authorities. */
const BUNDLE_VARIABLES = ['REQUESTS_CA_BUNDLE', 'SSL_CERT_FILE'];
/** A connection that has been idle for longer may have been dropped on the way. */
const IDLE_MS = 120_000;

/** These are set for other programs too, so one that cannot be read is no error. */
function bundleIn(variable: string): string[] {
  try {
    return [readFileSync(process.env[variable] ?? '', 'utf8')];
  } catch {
    return [];
  }
}

function trusting(authority?: PemFile) {
  const further = [...BUNDLE_VARIABLES.flatMap(bundleIn), ...(authority ? [readPem(authority)] : [])];
  if (further.length === 0) return undefined;
  // Naming any authority makes Node forget its own.
  const all = new Set([...rootCertificates, ...bundleIn('NODE_EXTRA_CA_CERTS'), ...further]);
  return createSecureContext({ ca: [...all] });
}

/** Otherwise the proxy's refusal would be read as the service's answer. */
function failIfTunnelRefused(request: ClientRequest): void {
  request.once('proxyConnect', ({ statusCode }: { statusCode: number }) => {
    if (statusCode === 200) return;
    const proxy = proxyFor(`https://${request.getHeader('host')}`)?.host;
    const refusal = new Error(`the proxy ${proxy} refused the connection with HTTP ${statusCode}`);
    request.destroy(Object.assign(refusal, { code: PROXY_REFUSED }));
  });
}

export class Agent extends ProxyAgent {
  constructor(authority?: PemFile) {
    super({
      keepAlive: true,
      timeout: IDLE_MS,
      secureContext: trusting(authority),
      getProxyForUrl: (address) => proxyFor(address)?.href ?? '',
    });
  }

  override connect(request: ClientRequest, options: Parameters<ProxyAgent['connect']>[1]) {
    if (options.secureEndpoint) {
      // In a tunnel to an IP address, the certificate would be checked against another name.
      const host = options.servername || options.host || '';
      options.checkServerIdentity = (_, certificate) => checkServerIdentity(host, certificate);
    } else if (proxyFor(`http://${request.getHeader('host')}`)) {
      // On a connection that is used again, the library would send the proxy a path without its host.
      request.shouldKeepAlive = false;
    }
    failIfTunnelRefused(request);
    return super.connect(request, options);
  }

  override destroy(): void {
    this.httpAgent.destroy();
    this.httpsAgent.destroy();
    super.destroy();
  }
}

/** Words to follow a service's name, since a failure to reach it may be the proxy's. */
export function throughProxy(address: string): string {
  const proxy = proxyFor(address);
  return proxy ? ` through the proxy ${proxy.host}` : '';
}
