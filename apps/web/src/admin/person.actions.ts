import type { Person } from '#browser-contracts/gateway/v1/people';
import { people } from '../people/people.clients.js';

export interface PersonAction {
  label: string;
  /** What the admin is told before they confirm it. */
  effect: string;
  /** What becomes of the keys that they made, if anything. */
  keys?: string;
  suits: (person: Person) => boolean;
  send: (person: string) => Promise<unknown>;
}

export const PERSON_ACTIONS: PersonAction[] = [
  {
    label: 'Make an admin',
    effect: 'An admin owns every project, enrols runners and manages people.',
    suits: ({ adminByHand, deactivated }) => !adminByHand && !deactivated,
    send: (person) => people.setAdmin({ person, admin: true }),
  },
  {
    label: 'Unmake admin',
    effect:
      'They keep their roles in projects, and whatever their groups give them. Their enrolment tokens end, and their webhooks pause in projects that they are no member of.',
    keys: 'keep only the rights that their roles give them',
    suits: ({ adminByHand, operator }) => adminByHand && !operator,
    send: (person) => people.setAdmin({ person, admin: false }),
  },
  {
    label: 'Sign out everywhere',
    effect:
      'Their browsers and terminals are shut out at once. They may sign in again, and their keys and passkeys go on working.',
    suits: ({ deactivated }) => !deactivated,
    send: (person) => people.signOutPerson({ person }),
  },
  {
    label: 'Deactivate',
    effect:
      'They can no longer sign in. Their logins, invitations, enrolment tokens and Telegram link end at once, and their webhooks pause.',
    keys: 'are revoked for good',
    suits: ({ deactivated, operator }) => !deactivated && !operator,
    send: (person) => people.deactivatePerson({ person }),
  },
  {
    label: 'Reactivate',
    effect: 'They can sign in again, with the roles that they had. Their keys stay revoked.',
    suits: ({ deactivated }) => deactivated,
    send: (person) => people.reactivatePerson({ person }),
  },
];
