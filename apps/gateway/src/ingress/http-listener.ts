import type { DescMethod } from '@bufbuild/protobuf';
import express from 'express';
import helmet from 'helmet';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { packagePath } from '#installation';
import type { Peers } from '#service';
import type { GatewaySettings } from '../settings.js';
import { connectHandler } from './connect-handler.js';
import { forgeWebhookRoute } from './forge-webhook-route.js';
import type { Forwarder } from './forwarder.service.js';
import type { HealthService } from './health.service.js';
import { jsonLinesRoute } from './json-lines-route.js';
import { Listener } from './listener.js';
import { mcpRoute } from './mcp-route.js';
import { knownHostsOnly, ownPagesOnly } from './origin-checks.js';
import { webRoutes } from './web-routes.js';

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
