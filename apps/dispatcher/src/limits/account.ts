import type { Job } from '#contracts/dispatcher/v1/job';
import type { Runner } from '../runners/runner.query.js';

/** Whose usage limit a round would draw on there. A runner that names no account has its own. */
export function accountOf({ round }: Job, { id, advertisement }: Runner): string {
  const offer = advertisement.programs.find(({ name }) => name === round?.program);
  return offer ? `${offer.name} ${offer.account ?? id}` : '';
}
