import { bareHost, covers, isLoopback, parseHostEntry } from '#job-environment';

/** The variables that describe a company's proxy. */
export const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
]);

/** The URL of the proxy through which this machine reaches `target`, if any. Loopback is always direct. */
export function proxyFor(target: URL | string, env = process.env): string | undefined {
  const read = (name: string) => (env[name.toLowerCase()] || env[name])?.trim();
  const { protocol, hostname, port } = new URL(target);
  const secure = protocol === 'https:';
  const proxy = read(secure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const host = bareHost(hostname);
  if (!proxy || isLoopback(host)) return undefined;
  const exceptions = read('NO_PROXY')?.split(/[\s,]+/) ?? [];
  if (exceptions.includes('*')) return undefined;
  // As in curl, a name stands for itself and for every name below it.
  const isException = exceptions
    .map((exception) => exception.replace(/^\*?\./, ''))
    .flatMap((exception) =>
      [exception, `*.${exception}`].flatMap((each) => parseHostEntry(each) ?? []),
    )
    .some((entry) => covers(entry, host, Number(port) || (secure ? 443 : 80)));
  if (isException) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
