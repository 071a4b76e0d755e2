import { type Role, ROLES } from '#identity';
import { Refusal } from '#refusal';

export function readRole(text: string): Role {
  const role = ROLES.find((each) => each === text.toLowerCase());
  if (role) return role;
  const sentence = `There is no role "${text}"; choose one of ${ROLES.join(', ')}.`;
  throw new Refusal('INVALID_ARGUMENT', 'NO_ROLE', sentence);
}
