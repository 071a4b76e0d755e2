import type { DescMethod } from '@bufbuild/protobuf';
import express, { type RequestHandler } from 'express';
import helmet from 'helmet';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { packagePath } from '#installation';
import { Refusal } from '#refusal';
import type { Peers } from '#service';
import type { GatewaySettings } from '../settings.js';
import { connectHandler } from './connect-handler.js';
import { forgeWebhookRoute } from './forge-webhook-route.js';
import type { Forwarder } from './forwarder.service.js';
import type { HealthService } from './health.service.js';
import { sendRefusal } from './http-body.js';
import { jsonLinesRoute } from './json-lines-route.js';
import { Listener } from './listener.js';
import { mcpRoute } from './mcp-route.js';
import { webRoutes } from './web-routes.js';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

/** This outlasts a proxy's idle timeout of a minute, so no proxy reuses a closing connection. */
const KEEP_ALIVE_MS = 75_000;

/**
 * Serves the web app and the Connect API. It sets no cookie: a cookie for 127.0.0.1 would go to
 * every port there, agents' dev servers included. The app sends its login as a header instead.
 */
export function httpListener(
  api: DescMethod[],
  forwarder: Forwarder,
  peers: Peers,
  health: HealthService,
  { publicUrl, certificate }: GatewaySettings,
): Listener {
  const app = express()
    .use(securityHeaders(publicUrl))
    // A load balancer asks by the replica's own address, which is no known host.
    .get('/readyz', health.route)
    .use(knownHostsOnly(publicUrl))
    .use(forgeWebhookRoute(peers))
    .post(/.*/, ownPagesOnly(publicUrl))
    .use('/mcp', mcpRoute(forwarder))
    .use(jsonLinesRoute(api, forwarder))
    .post(/.*/, connectHandler(api, forwarder))
    .use(webRoutes(packagePath('dist/web')));
  const server = certificate ? createTlsServer(certificate, app) : createServer(app);
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  return new Listener(server, drainOf(server));
}

/** Draining waits for responses, not for connections, because browsers keep idle ones open. */
function drainOf(server: Server): () => Promise<void> {
  const open = new Set<ServerResponse>();
  server.prependListener('request', (_request, response: ServerResponse) => {
    if (!server.listening) response.setHeader('connection', 'close');
    open.add(response);
    response.once('close', () => open.delete(response));
  });
  return async () => {
    // Iterating over a Set also visits the responses that are added meanwhile.
    for (const response of open) await new Promise((closed) => response.once('close', closed));
  };
}

function securityHeaders({ protocol }: URL) {
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        scriptSrc: ["'self'"],
        // Mantine writes its theme into style elements.
        styleSrc: ["'self'", "'unsafe-inline'"],
        // The bundler inlines small images and fonts.
        imgSrc: ["'self'", 'data:', 'blob:'],
        fontSrc: ["'self'", 'data:'],
        // A demo's video and pictures are read through the API, with the login, and shown as blobs.
        mediaSrc: ['blob:'],
        objectSrc: ["'none'"],
        baseUri: ["'none'"],
        formAction: ["'self'"],
        frameAncestors: ["'none'"],
      },
    },
    strictTransportSecurity: protocol === 'https:' && { includeSubDomains: false },
    // Under helmet's "no-referrer", a browser may send "Origin: null" from our own pages.
    referrerPolicy: { policy: 'same-origin' },
    xFrameOptions: { action: 'deny' },
  });
}

/** Stops DNS rebinding, by which another site's name comes to point at this server. */
function knownHostsOnly(publicUrl: URL): RequestHandler {
  return ({ headers: { host = '' } }, response, next) => {
    const name = URL.parse(`http://${host}`)?.hostname ?? '';
    if (name === publicUrl.hostname || LOOPBACK.test(name)) return next();
    const sentence = `This server does not answer to the name "${host}"; use its public URL, or set YARDMASTER_PUBLIC_URL to this one.`;
    sendRefusal(response, new Refusal('PERMISSION_DENIED', 'HOST', sentence));
  };
}

/** Refuses other origins, even another port of this host, which may be an agent's dev server. */
function ownPagesOnly(publicUrl: URL): RequestHandler {
  return ({ headers, protocol }, response, next) => {
    const { host, origin = publicUrl.origin, 'sec-fetch-site': site = 'same-origin' } = headers;
    const ownOrigin = origin === publicUrl.origin || origin === `${protocol}://${host}`;
    if (ownOrigin && (site === 'same-origin' || site === 'none')) return next();
    const sentence =
      'A page of another site cannot call this API; call it from a server, with a key.';
    sendRefusal(response, new Refusal('PERMISSION_DENIED', 'CROSS_SITE', sentence));
  };
}
