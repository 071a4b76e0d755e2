import { lookup } from 'node:dns';
import { RequestError, Server } from 'proxy-chain';

const PASSWORD = 'p@ss/word';

/** Every name ends up on loopback. */
const toLoopback = ((_name: string, options: never, callback: never) =>
  lookup('127.0.0.1', options, callback)) as typeof lookup;

/**
 * A real proxy that asks for a password. It alone resolves the names below `company.test`, so a
 * call to one of them succeeds only through it. It refuses every other host.
 */
export async function startCompanyProxy() {
  /** The hosts that were asked for with the right password. */
  const hosts = new Set<string>();
  const server = new Server({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction({ username, password, hostname }) {
      if (username !== 'clerk' || password !== PASSWORD) return { requestAuthentication: true };
      hosts.add(hostname);
      if (!hostname.endsWith('.company.test')) throw new RequestError('Not allowed', 403);
      return { dnsLookup: toLoopback };
    },
  });
  await server.listen();
  const address = `127.0.0.1:${server.port}`;
  const url = `http://clerk:${encodeURIComponent(PASSWORD)}@${address}`;
  return {
    address,
    hosts,
    env: { HTTP_PROXY: url, HTTPS_PROXY: url },
    close: () => server.close(true),
  };
}
