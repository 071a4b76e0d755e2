import { networkInterfaces } from 'node:os';
import { bareHost, covers, isAddress, isLoopback, parseHostEntry } from '#job-environment/hosts';
import { Refusal } from '#refusal';

/** The variables that describe a company's proxy. */
export const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
]);

/** A proxy cannot resolve these names: they mean this machine, or a service of its Kubernetes cluster. */
const ALWAYS_DIRECT = ['localhost', 'svc', 'cluster.local'];

type Variables = NodeJS.ProcessEnv;

/** The URL of the proxy through which this machine reaches `target`, if any. Loopback is always direct. */
export function proxyFor(target: URL | string, env = process.env): string | undefined {
  const { protocol, hostname, port } = new URL(target);
  const secure = protocol === 'https:';
  const name = secure ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const host = bareHost(hostname);
  if (!valueOf(name, env) || isLoopback(host) || isOwnAddress(host)) return undefined;
  const exceptions = exceptionsIn(env);
  if (exceptions.includes('*')) return undefined;
  // As in curl, a name stands for itself and for every name below it.
  const isException = exceptions
    .flatMap((exception) =>
      [exception, `*.${exception}`].flatMap((each) => parseHostEntry(each) ?? []),
    )
    .some((entry) => covers(entry, host, Number(port) || (secure ? 443 : 80)));
  return isException ? undefined : proxyIn(name, env);
}

/** The proxies that the environment names. It refuses one that is not a URL. */
export function configuredProxies(env = process.env): string[] {
  return [...new Set(['HTTPS_PROXY', 'HTTP_PROXY'].flatMap((name) => proxyIn(name, env) ?? []))];
}

/**
 * The variables with which another program makes the choices that `proxyFor` makes. Both cases are
 * set, since git and apt read `http_proxy` in lower case only. Programs also differ over ports and
 * ranges in NO_PROXY, so a `target` that is reached directly is named there.
 */
export function proxyVariables(target = '', env = process.env): Record<string, string> {
  if (!valueOf('HTTP_PROXY', env) && !valueOf('HTTPS_PROXY', env)) return {};
  const url = /^https?:\/\//i.test(target) ? URL.parse(target) : null;
  const direct = url && !proxyFor(url, env) ? [bareHost(url.hostname)] : [];
  const exceptions = [...new Set([...exceptionsIn(env), '127.0.0.1', '::1', ...direct])];
  const variables = {
    HTTP_PROXY: proxyIn('HTTP_PROXY', env) ?? '',
    HTTPS_PROXY: proxyIn('HTTPS_PROXY', env) ?? '',
    NO_PROXY: exceptions.includes('*') ? '*' : exceptions.join(','),
  };
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => [
      [name, value],
      [name.toLowerCase(), value],
    ]),
  );
}

/** `USER:PASSWORD` from a proxy's URL, if it has a user. */
export function credentialsOf(proxy: string): string | undefined {
  const { username, password } = new URL(proxy);
  return username ? decodeURIComponent(`${username}:${password}`) : undefined;
}

const valueOf = (name: string, env: Variables) =>
  env[name.toLowerCase()]?.trim() || env[name]?.trim();

function proxyIn(name: string, env: Variables): string | undefined {
  const value = valueOf(name, env);
  if (!value) return undefined;
  const proxy = value.includes('://') ? value : `http://${value}`;
  if (isProxyUrl(proxy)) return proxy;
  // The sentence leaves the value out, because it may hold a password.
  const sentence = `${name} is not the address of a proxy; write it as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with the password percent-encoded.`;
  throw new Refusal('INVALID_ARGUMENT', 'PROXY', sentence);
}

function isProxyUrl(text: string): boolean {
  try {
    const { protocol, pathname, search, hash } = new URL(text);
    credentialsOf(text);
    // A "/", "?" or "#" in a password ends the host early, and the rest parses as one of these.
    return /^(https?|socks5h?):$/.test(protocol) && pathname.length <= 1 && !search && !hash;
  } catch {
    return false;
  }
}

/** Both spellings count, because Docker sets one while an operator may set the other. */
function exceptionsIn({ no_proxy: lower = '', NO_PROXY: upper = '' }: Variables): string[] {
  const listed = `${lower},${upper}`.split(/[\s,]+/).map((each) => each.replace(/^\*?\./, ''));
  return [...listed.filter(Boolean), ...ALWAYS_DIRECT];
}

const isOwnAddress = (host: string) =>
  isAddress(host) &&
  Object.values(networkInterfaces()).some((all) => all?.some(({ address }) => address === host));
