import { Reflector } from '@nestjs/core';
import { type Caller, hasRole, projectsOf, type Role } from '#identity';
import { projectOfCard } from '#names';
import { Refusal } from '#refusal';

/**
 * Who may call an RPC. A role is needed in the project that the request names by its `project` or
 * `card` field. Whatever their kind, callers outside that project are told that it does not exist.
 */
export interface Access {
  person?: Role | 'admin' | true;
  key?: Role | true;
  round?: true;
  runner?: true;
  service?: true;
  nobody?: true;
}

export const Allow = Reflector.createDecorator<Access>();

export const readers: Access = { person: 'viewer', key: 'viewer', round: true };
export const writers: Access = { person: 'member', key: 'member', round: true };
export const owners: Access = { person: 'owner', key: 'owner' };
export const servicesOnly: Access = { service: true };
export const anyone: Access = { nobody: true, person: true, key: true, runner: true };

interface Scope {
  project?: unknown;
  card?: unknown;
}

const CALLERS = { person: 'A person', key: 'A key', round: 'An agent', runner: 'A runner' };

export function authorise(caller: Caller, access: Access, scope: Scope): void {
  const needed = access[caller.kind];
  if (!needed) throw wrongKind(caller);
  if (needed === 'admin') {
    if (caller.kind === 'person' && caller.admin) return;
    throw new Refusal('PERMISSION_DENIED', 'ADMIN', 'Only an admin can do this; ask one.');
  }

  const card = typeof scope.card === 'string' ? scope.card : undefined;
  const project = card === undefined ? scope.project : projectOfCard(card);
  if (typeof project !== 'string') {
    if (needed === true) return;
    throw new Error('An RPC that needs a role must name a project or a card.');
  }
  const known = projectsOf(caller);
  if (known !== 'all' && !known.includes(project)) {
    throw card === undefined ? noSuchProject(project) : noSuchCard(card);
  }
  if (needed !== true && !hasRole(caller, project, needed)) {
    const sentence = `This takes the role ${needed} in ${project}; ask one of its owners.`;
    throw new Refusal('PERMISSION_DENIED', 'ROLE', sentence);
  }
}

function wrongKind(caller: Caller): Refusal {
  if (caller.kind === 'nobody') {
    const sentence = 'You are not signed in; sign in to the board, or send the token of a key.';
    return new Refusal('UNAUTHENTICATED', 'NOT_SIGNED_IN', sentence);
  }
  const who = caller.kind === 'service' ? 'A service' : CALLERS[caller.kind];
  const remedy = caller.kind === 'key' || caller.kind === 'round' ? '; ask a person' : '';
  return new Refusal('PERMISSION_DENIED', 'CALLER', `${who} cannot do this${remedy}.`);
}

export function noSuchProject(project: string): Refusal {
  const sentence = `There is no project "${project}"; \`yardmaster project list\` shows yours.`;
  return new Refusal('NOT_FOUND', 'NO_PROJECT', sentence);
}

export function noSuchCard(card: string): Refusal {
  const sentence = `There is no card "${card}"; \`yardmaster card list KEY\` shows a project's cards.`;
  return new Refusal('NOT_FOUND', 'NO_CARD', sentence);
}
