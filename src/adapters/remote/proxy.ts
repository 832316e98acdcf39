import { BlockList, isIP } from 'node:net';
import { getProxyForUrl } from 'proxy-from-env';
import { Problem } from '../../model/errors.ts';

const SCHEMES = /^(https?|socks(4a?|5h?)?):$/;

/** As in Python and Go, a domain in NO_PROXY covers the names under it, with or without a leading dot. */
function inExemptDomain({ protocol, hostname, port }: URL): boolean {
  if (isIP(hostname)) return false;
  const domains = hostname.split('.').map((_, at, labels) => `${protocol}//${labels.slice(at).join('.')}:${port}`);
  return domains.some((domain) => URL.canParse(domain) && !getProxyForUrl(domain));
}

/** Python and Go also read ranges such as 10.0.0.0/8 there. */
function inExemptRange({ hostname }: URL): boolean {
  if (isIP(hostname) !== 4) return false;
  const ranges = new BlockList();
  const listed = process.env.no_proxy || process.env.NO_PROXY || '';
  for (const [, start = '', bits] of listed.matchAll(/([\d.]+)\/(3[0-2]|[12]?\d)\b/g)) {
    if (isIP(start)) ranges.addSubnet(start, Number(bits));
  }
  return ranges.check(hostname);
}

/** The library gives a proxy with no scheme that of the address, where Python's tools take http. */
function asMeant(proxy: string): string {
  const written = Object.entries(process.env).some(([name, value]) => /_proxy$/i.test(name) && value === proxy);
  // A lone % in a password would fail to decode.
  return (written ? proxy : proxy.replace(/^\w+:/, 'http:')).trim().replace(/%(?![\da-f]{2})/gi, '%25');
}

/** The proxy that HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY choose for an address. It may hold a password. */
export function proxyFor(address: string | URL): URL | undefined {
  const chosen = getProxyForUrl(String(address));
  if (!chosen || inExemptDomain(new URL(address)) || inExemptRange(new URL(address))) return undefined;
  const text = asMeant(chosen);
  const proxy = URL.canParse(text) ? new URL(text) : undefined;
  // A # or / in the password would make a host of the user's name.
  if (proxy && SCHEMES.test(proxy.protocol) && !`${proxy.pathname}${proxy.search}${proxy.hash}`.includes('@')) {
    return proxy;
  }
  throw new Problem(
    'input',
    'The proxy variable is not a URL of a proxy. Set HTTPS_PROXY to one such as http://proxy:3128, with any password percent-encoded.',
  );
}
