import type { RequestHandler } from 'express';
import { Refusal } from '#refusal';
import { sendRefusal } from './http-body.js';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

/** Stops DNS rebinding, by which another site's name comes to point at this server. */
export function knownHostsOnly(publicUrl: URL): RequestHandler {
  return ({ headers: { host = '' } }, response, next) => {
    const name = URL.parse(`http://${host}`)?.hostname ?? '';
    if (name === publicUrl.hostname || LOOPBACK.test(name)) return next();
    const sentence = `This server does not answer to the name "${host}"; use its public URL, or set YARDMASTER_PUBLIC_URL to this one.`;
    sendRefusal(response, new Refusal('PERMISSION_DENIED', 'HOST', sentence));
  };
}

/** Refuses other origins, even another port of this host, which may be an agent's dev server. */
export function ownPagesOnly(publicUrl: URL): RequestHandler {
  return ({ headers, protocol }, response, next) => {
    const { host, origin = publicUrl.origin, 'sec-fetch-site': site = 'same-origin' } = headers;
    const ownOrigin = origin === publicUrl.origin || origin === `${protocol}://${host}`;
    if (ownOrigin && (site === 'same-origin' || site === 'none')) return next();
    const sentence =
      'A page of another site cannot call this API; call it from a server, with a key.';
    sendRefusal(response, new Refusal('PERMISSION_DENIED', 'CROSS_SITE', sentence));
  };
}
