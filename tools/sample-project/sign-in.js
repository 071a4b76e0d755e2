import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { framed } from './page.js';

/** A throwaway account: it guards nothing, so its password is no secret. */
const GUEST = { name: 'guest', password: 'all-aboard' };

const visitors = new Map();

export function visitorOf(request) {
  return visitors.get(/\bstation=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1]);
}

/** Returns the cookie of a new login, if the form names the account. */
export async function signIn(request) {
  const form = new URLSearchParams(await text(request));
  if (form.get('name') !== GUEST.name || form.get('password') !== GUEST.password) return undefined;
  const id = randomUUID();
  visitors.set(id, GUEST.name);
  return `station=${id}; HttpOnly; SameSite=Lax`;
}

export function renderSignIn(refused) {
  return framed([
    `<h2>Sign in</h2>
<form method="post">
<label>Name <input name="name" required></label>
<label>Password <input name="password" type="password" required></label>
<p>${refused ? 'That is not the account. ' : ''}Try ${GUEST.name} and ${GUEST.password}.</p>
<button>Sign in</button>
</form>`,
  ]);
}
