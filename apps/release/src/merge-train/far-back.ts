import type { Git } from '#git';
import type { Work } from '../pull-requests/work.js';
import { hindrance, lineUp } from './train.order.js';

/** So many learn of a conflict while there is still time to mend it before their turn. */
const NEAR_THE_HEAD = 3;

/**
 * Those far back in the train for which nothing has changed but the base. Every merge moves the
 * base, so to compare each of them with it every time would cost the square of the train's length.
 */
export async function farBack(git: Git, works: Work[], tips: Map<string, string>, trunk: string) {
  const base = tips.get(trunk);
  const behind = lineUp(works)
    .filter((work) => !hindrance(work, trunk))
    .slice(NEAR_THE_HEAD)
    .filter((work) => work.pull.baseCommit !== base && isUntouched(work, tips));
  if (!base || behind.length === 0) return new Set<Work>();
  const listed = await git.run(['for-each-ref', `--merged=${base}`, '--format=%(objectname)']);
  const mergedByHand = new Set(listed.split('\n'));
  return new Set(behind.filter(({ pull }) => !mergedByHand.has(pull.head)));
}

function isUntouched({ change, pull, below }: Work, tips: Map<string, string>): boolean {
  if (below || pull.askedTime || pull.notice || !change.ready) return false;
  return tips.get(pull.branch) === pull.head && change.commit === pull.seenCommit;
}
