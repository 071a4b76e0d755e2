import type { Agent as HttpAgent } from 'node:http';
import type { Dispatcher } from 'undici';
import { configuredProxies, credentialsOf, proxyFor } from './proxy-for.js';

/** Sends this process's `fetch` calls through the company's proxy. Without one, it loads nothing. */
export async function useProxyForFetch(): Promise<void> {
  if (configuredProxies().length === 0) return;
  const { setGlobalDispatcher } = await import('undici');
  setGlobalDispatcher(await proxyDispatcher());
}

/** undici's own EnvHttpProxyAgent would send calls to loopback to the proxy too. */
export async function proxyDispatcher(env = process.env): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await import('undici');
  const agents = new Map(
    configuredProxies(env).map((proxy) => {
      const credentials = credentialsOf(proxy);
      const auth = credentials && Buffer.from(credentials).toString('base64');
      // Most proxies tunnel to port 443 only, so a plain request is handed over as it is.
      const uri = proxy.replace(/^socks5h:/, 'socks5:');
      return [proxy, new ProxyAgent({ uri, auth, proxyTunnel: false })];
    }),
  );
  return new (class extends Agent {
    override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler) {
      const proxy = proxyFor(options.origin ?? '', env) ?? '';
      const agent = agents.get(proxy);
      if (!agent) return super.dispatch(options, handler);
      const onError = handler.onError?.bind(handler);
      if (onError) handler.onError = (error) => onError(blameProxy(error, new URL(proxy).host));
      return agent.dispatch(options, handler);
    }
  })();
}

/** Callers show an error's code, which would not say that it was the proxy that failed. */
function blameProxy(error: NodeJS.ErrnoException, proxy: string): Error {
  const status = /^Proxy .*\((\d{3})\)/.exec(error.message)?.[1];
  if (status === '407') return new Error(`the proxy ${proxy} wants another user or password`);
  if (status) return new Error(`the proxy ${proxy} answered ${status}`);
  const isAway = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH'].includes(
    error.code ?? '',
  );
  return isAway ? new Error(`the proxy ${proxy} does not answer: ${error.code}`) : error;
}

/** An agent that tunnels through the proxy, for a library that calls `target` with `node:http`. */
export async function agentFor(target: URL | string): Promise<HttpAgent | undefined> {
  const proxy = proxyFor(target);
  if (!proxy) return undefined;
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return new HttpsProxyAgent(proxy, { keepAlive: true });
}
