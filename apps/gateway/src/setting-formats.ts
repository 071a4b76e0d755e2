import { BlockList, isIPv6 } from 'node:net';
import { z } from 'zod';
import { ROLES } from '#identity';
import { isLoopback } from '#rpc';

export const familyOf = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4');

export const hostAndPort = z
  .string()
  .regex(/^([\w.-]+|\[[\da-f:.]+\]):\d+$/i, 'expected HOST:PORT')
  .transform((text) => {
    const colon = text.lastIndexOf(':');
    return {
      host: text.slice(0, colon).replace(/[[\]]/g, ''),
      port: Number(text.slice(colon + 1)),
    };
  })
  .refine(({ port }) => port >= 1 && port <= 65_535, 'expected a port from 1 to 65535');

export const isWildcard = (host: string) => host === '0.0.0.0' || host === '::';

/** Returns the HOST:PORT at which a client reaches a listener. */
export function dialAddress({ host, port }: { host: string; port: number }): string {
  if (isWildcard(host)) return `127.0.0.1:${port}`;
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

const httpUrl = z.url({ protocol: /^https?$/, error: 'expected an http or https URL' });
const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));

export const origin = httpUrl
  .transform((text) => new URL(text))
  .refine((url) => url.href === `${url.origin}/`, 'expected no path, as in https://HOST');

const range = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], {
  error: 'expected addresses or ranges with commas between, as in 10.0.0.0/8,::1',
});

export const proxyList = list.pipe(z.array(range)).transform((ranges) => {
  const proxies = new BlockList();
  for (const [address = '', bits] of ranges.map((each) => each.split('/'))) {
    if (bits) proxies.addSubnet(address, Number(bits), familyOf(address));
    else proxies.addAddress(address, familyOf(address));
  }
  return proxies;
});

export const issuer = z
  .url({ protocol: /^https?$/, error: 'expected an https URL' })
  .transform((text) => new URL(text))
  .refine(
    ({ protocol, hostname }) => protocol === 'https:' || isLoopback(hostname.replace(/[[\]]/g, '')),
    'expected https, since only a provider on loopback may use http',
  );

export const scopes = list.transform((names) => [...new Set(['openid', ...names])].join(' '));

const EXPECTED = `expected JSON such as {"ops": "admin", "web": ["SHOP:member", "DOCS:viewer"]}, with the roles ${ROLES.join(', ')}`;
const GRANT = new RegExp(`^(admin|[a-z]{1,10}:(${ROLES.join('|')}))$`, 'i');
/** Everyone whose verified e-mail address is at a domain counts as a group, named as in @example.com. */
const DOMAIN = /^@[a-z\d-]+(\.[a-z\d-]+)+$/i;
const grant = z.string().regex(GRANT, EXPECTED);

/** The setting is JSON because a group's name may hold any character. LDAP names hold commas. */
export const groupRoles = z
  .string()
  .transform((text): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  })
  .pipe(z.record(z.string(), z.union([grant, z.array(grant)], EXPECTED), EXPECTED))
  .transform((byGroup) => {
    const keyOf = (group: string) => (DOMAIN.test(group) ? group.toLowerCase() : group);
    return new Map(Object.entries(byGroup).map(([group, all]) => [keyOf(group), [all].flat()]));
  });

/** Parses a list of domains into group names, such as @example.com. */
export const domainGroups = list
  .transform((domains) => domains.map((domain) => domain.toLowerCase().replace(/^@?/, '@')))
  .pipe(
    z.array(z.string().regex(DOMAIN, 'expected domains with commas between, as in example.com')),
  );

export const botToken = z
  .string()
  .regex(/^\d+:[\w-]+$/, 'expected a token from @BotFather, as in 123:ABC');
export const apiRoot = httpUrl.transform((url) => url.replace(/\/+$/, ''));
