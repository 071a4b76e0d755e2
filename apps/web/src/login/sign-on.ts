import { redirect } from '@tanstack/react-router';
import {
  AccountService,
  type BeginSignOnResponse,
  SignOnService,
} from '#browser-contracts/gateway/v1/sign_on';
import { clientOf } from '../api/clients.js';
import { login } from '../api/login.js';
import { reasonOf, sentenceOf } from '../api/refusal.js';

// These are kept in session storage, so that only the tab that began a sign-on can finish it.
const TICKET = 'yardmaster.ticket';
const INTENT = 'yardmaster.intent';

/** Where a sign-on leads, and the invitation or recovery link with which it was begun. */
export interface Intent {
  destination?: string;
  invitationCode?: string;
  linkCode?: string;
}

const signOn = clientOf(SignOnService);
const account = clientOf(AccountService);

/** This is kept unparsed, because the router would turn a numeric code into a number. */
const callback = location.search;

export const keepIntent = (intent: Intent) =>
  sessionStorage.setItem(INTENT, JSON.stringify(intent));
export const keptIntent = () => JSON.parse(sessionStorage.getItem(INTENT) ?? '{}') as Intent;

// Leading slashes are collapsed, because a URL that begins with two would name another site.
const thisPage = () => location.pathname.replace(/^\/+/, '/') + location.search + location.hash;

export async function leaveForProvider(intent: Intent = { destination: thisPage() }) {
  // A retry from the sign-in page, which reports a failure, keeps the intent of the first try.
  if (location.pathname !== '/sign-in') keepIntent(intent);
  const { invitationCode, linkCode } = keptIntent();
  leave(await signOn.beginSignOn({ invitationCode, linkCode }));
}

export async function leaveToLinkAccount() {
  keepIntent({ destination: thisPage() });
  leave(await account.beginAccountLink({}));
}

function leave({ url, ticket }: BeginSignOnResponse) {
  sessionStorage.setItem(TICKET, ticket);
  location.assign(url);
}

async function finish(): Promise<string> {
  const ticket = sessionStorage.getItem(TICKET) ?? '';
  sessionStorage.removeItem(TICKET);
  const { destination = '/' } = keptIntent();
  try {
    login.begin((await signOn.finishSignOn({ ticket, callback })).token);
  } catch (error) {
    // Forget a code that is used up, or every further try would fail too.
    if (['NO_INVITATION', 'BAD_LINK', 'LINKED'].includes(reasonOf(error) ?? '')) keepIntent({});
    throw error;
  }
  keepIntent({});
  return destination;
}

/** The provider's code works only once, so a second load of the route reuses this promise. */
let finished: Promise<string> | undefined;

export async function returnFromProvider() {
  const next = await (finished ??= finish()).then(
    (href) => ({ href }),
    (error: unknown) => ({ to: '/sign-in', state: { refusal: sentenceOf(error) } }),
  );
  redirect({ ...next, replace: true, throw: true });
}
