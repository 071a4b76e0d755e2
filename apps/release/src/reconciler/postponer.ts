import { hindrance, lineUp } from '../merge-train/train.order.js';
import type { Work } from '../pull-requests/work.js';
import type { Site } from './pass.js';

/** So many learn of a conflict while there is still time to mend it before their turn. */
const NEAR_THE_HEAD = 3;
/** The rest that each comparison outside the train earns. All together earn at most a poll. */
const REST_MS = 1000;

/**
 * Chooses which of a project's pull requests are not yet compared with a base that has moved. Every
 * merge moves it, so to compare them all every time would cost the square of their number. What is
 * remembered here only saves work, and a restart may lose it.
 */
export class Postponer {
  private restEnd = 0;
  private merged?: { base: string; heads: Set<string> };

  /** Those far back in the train wait for their turn, and those outside it for `againMs`. */
  async choose(works: Work[], tips: Map<string, string>, site: Site) {
    const trunk = site.repository.baseBranch;
    const isBehind = (work: Work) => onlyBaseMoved(work, tips, trunk);
    const aboard = new Set(
      lineUp(works).filter((work) => work.trunk === trunk && !hindrance(work)),
    );
    const outside = works.filter((work) => !aboard.has(work) && isBehind(work));

    const restMs = this.restEnd - Date.now();
    if (restMs <= 0) {
      this.restEnd = Date.now() + Math.min(outside.length * REST_MS, site.timing.pollMs);
    }
    const resting = restMs > 0 ? outside : [];
    const behind = [...[...aboard].slice(NEAR_THE_HEAD).filter(isBehind), ...resting];

    const base = tips.get(trunk);
    if (!base || behind.length === 0) return { putOff: new Set<Work>() };
    const mergedByHand = await this.headsIn(base, site);
    const putOff = new Set(behind.filter(({ pull }) => !mergedByHand.has(pull.head)));
    return { putOff, againMs: resting.length > 0 ? restMs : undefined };
  }

  private async headsIn(base: string, { mirror }: Site): Promise<Set<string>> {
    if (this.merged?.base !== base) {
      const args = ['for-each-ref', `--merged=${base}`, '--format=%(objectname)'];
      this.merged = { base, heads: new Set((await mirror.git.run(args)).split('\n')) };
    }
    return this.merged.heads;
  }
}

/** The few cards with a base branch of their own are never put off. */
function onlyBaseMoved(work: Work, tips: Map<string, string>, trunk: string) {
  const { change, pull, below } = work;
  if (work.trunk !== trunk || pull.baseBranch !== trunk) return false;
  if (pull.baseCommit === tips.get(trunk)) return false;
  if (below || change.isRevert || pull.askedTime || pull.notice || pull.obstacle) return false;
  if (change.ready !== (pull.state === 'open')) return false;
  return tips.get(pull.branch) === pull.head && change.commit === pull.seenCommit;
}
