import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { freeAddress } from './network.js';

const STANDARD = { client_id: 'yardmaster', client_secret: 'a made-up secret: +/%=' };
const GOOGLE = {
  client_id: '1-made_up.apps.googleusercontent.com',
  client_secret: 'made-up_secret',
};
const HOUR = 3600;

/**
 * A real OpenID Connect provider on loopback. Whoever names one of its accounts is signed in.
 * With `likeGoogle`, it knows no groups, puts the profile in the ID token, and does not unescape the
 * client's id and secret in a Basic header.
 */
export async function prepareIdentityProvider({ likeGoogle = false } = {}) {
  const client = likeGoogle ? GOOGLE : STANDARD;
  const scopes = likeGoogle ? 'openid profile email' : 'openid profile email groups';
  const issuer = `http://${await freeAddress()}`;
  /** Each account's claims, by subject. */
  const accounts = new Map<string, object>();
  let provider: Provider;

  async function interact(request: IncomingMessage, response: ServerResponse) {
    if (request.method === 'GET') {
      response.setHeader('content-type', 'text/html');
      return response.end('<form method="post"><input name="account" aria-label="Account"></form>');
    }
    const accountId = new URLSearchParams(await text(request)).get('account') ?? '';
    if (!accounts.has(accountId)) {
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    }
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope(scopes);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const server = createServer((request, response) => {
    const basic = /^Basic (.*)/.exec(request.headers.authorization ?? '')?.[1];
    if (likeGoogle && basic && atob(basic) !== `${client.client_id}:${client.client_secret}`) {
      response.writeHead(401, { 'content-type': 'application/json' });
      response.end('{"error": "invalid_client"}');
      return;
    }
    const handle = request.url?.startsWith('/interaction/') ? interact : provider.callback();
    void handle(request, response);
  });

  return {
    issuer,
    accounts,
    env: {
      YARDMASTER_OIDC_ISSUER: issuer,
      YARDMASTER_OIDC_CLIENT_ID: client.client_id,
      YARDMASTER_OIDC_CLIENT_SECRET: client.client_secret,
      YARDMASTER_OIDC_SCOPES: scopes,
    },

    async start(boardUrl: string) {
      provider = new Provider(issuer, {
        clients: [{ ...client, redirect_uris: [`${boardUrl}/sign-on`] }],
        claims: { profile: ['name'], email: ['email', 'email_verified'], groups: ['groups'] },
        conformIdTokenClaims: !likeGoogle,
        pkce: { required: () => true },
        features: { devInteractions: { enabled: false } },
        ttl: { AccessToken: HOUR, Grant: HOUR, IdToken: HOUR, Interaction: HOUR, Session: HOUR },
        findAccount: (_context: unknown, sub: string) => ({
          accountId: sub,
          claims: () => ({ sub, ...accounts.get(sub) }),
        }),
      });
      await once(server.listen(Number(new URL(issuer).port), '127.0.0.1'), 'listening');
    },

    /** Follows the sign-in redirects as a browser does, and returns the query string of the last one. */
    async visit(url: string, account: string) {
      const cookies: string[] = [];
      let next: URL = new URL(url);
      while (next.origin === issuer) {
        const form = next.pathname.startsWith('/interaction/');
        const { headers } = await fetch(next, {
          redirect: 'manual',
          headers: { cookie: cookies.join('; ') },
          ...(form && { method: 'POST', body: new URLSearchParams({ account }) }),
        });
        cookies.unshift(...headers.getSetCookie().map((cookie) => cookie.replace(/;.*/, '')));
        const location = headers.get('location');
        if (!location) throw new Error(`The provider stopped at ${next.pathname}`);
        next = new URL(location, next);
      }
      return next.search;
    },

    stop() {
      server.close().closeAllConnections();
    },
  };
}
