import { createClient } from '@connectrpc/connect';
import { redirect } from '@tanstack/react-router';
import { SignOnService } from '#browser-contracts/gateway/v1/sign_on';
import { sentenceOf } from '../api/refusal.js';
import { transport } from '../api/rpc.client.js';
import { login } from './login.store.js';

// In the tab's own storage, so that only the tab that began a sign-on can finish it.
const TICKET = 'yardmaster.ticket';
const DESTINATION = 'yardmaster.destination';

const signOn = createClient(SignOnService, transport);

/** As the provider wrote it. The router would read a code that looks like a number as one. */
const callback = location.search;

export async function leaveForProvider() {
  const { url, ticket } = await signOn.beginSignOn({});
  const { pathname, search, hash } = location;
  sessionStorage.setItem(TICKET, ticket);
  // A second try, from the page that reports a failure, still leads where the first was going.
  if (pathname !== '/sign-in') {
    // Two slashes would name another site.
    sessionStorage.setItem(DESTINATION, pathname.replace(/^\/+/, '/') + search + hash);
  }
  location.assign(url);
}

async function finish(): Promise<string> {
  const ticket = take(TICKET);
  login.begin((await signOn.finishSignOn({ ticket, callback })).token);
  return take(DESTINATION) ?? '/';
}

function take(key: string) {
  const value = sessionStorage.getItem(key);
  sessionStorage.removeItem(key);
  return value ?? undefined;
}

/** The provider's code works once, however often the route is loaded. */
let finished: Promise<string> | undefined;

export async function returnFromProvider() {
  const next = await (finished ??= finish()).then(
    (href) => ({ href }),
    (error: unknown) => ({ to: '/sign-in', state: { refusal: sentenceOf(error) } }),
  );
  redirect({ ...next, replace: true, throw: true });
}
