import type { lookup } from 'node:dns';
import type { Server as HttpServer } from 'node:http';
import { RequestError, Server } from 'proxy-chain';
import { bareHost } from '#job-environment';
import { type Firewall, HostRefused } from './firewall.js';

/** The HTTP proxy that a job's tools are pointed at. It never looks inside a TLS connection. */
export function createProxy(firewall: Firewall): HttpServer {
  const proxy = new Server({
    authRealm: 'Yardmaster',
    async prepareRequestFunction({ request, hostname, port, isHttp }) {
      // What goes on is exactly what was judged, without any login in the target.
      const url =
        isHttp && Object.assign(new URL(request.url ?? ''), { username: '', password: '' });
      request.url = url ? url.href : `${hostname}:${port}`;
      const route = await firewall.route(bareHost(hostname), port, !isHttp).catch(answerWith);
      return { upstreamProxyUrl: route.proxy, dnsLookup: route.lookup as typeof lookup };
    },
  });
  return proxy.server;
}

function answerWith(error: Error): never {
  if (error instanceof HostRefused) throw new RequestError(`${error.message}\n`, 403);
  throw new RequestError(`The runner could not look up that host (${error.message}).\n`, 502);
}
