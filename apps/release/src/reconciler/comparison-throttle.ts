import { mergeOrder, whyNotReady } from '../merge-train/train-order.js';
import type { CardWork } from '../pull-requests/card-work.js';
import type { ReconcileContext } from '../pull-requests/reconcile-context.js';

/** This many cards are always compared, so that a conflict can be fixed before their turn. */
const NEAR_THE_HEAD = 3;
/** Each comparison outside the train adds this much cooldown, up to one poll period in all. */
const COOLDOWN_MS = 1000;

/**
 * Defers comparing some pull requests with a base that has moved. Every merge moves the base, so
 * comparing them all every time would take quadratic time. The state here only saves work, and a
 * restart may lose it.
 */
export class ComparisonThrottle {
  private cooldownEnd = 0;
  private merged?: { base: string; heads: Set<string> };

  /** Cards far back in the train wait for their turn, and cards outside it for `requeueMs`. */
  async choose(works: CardWork[], tips: Map<string, string>, context: ReconcileContext) {
    const trunk = context.repository.baseBranch;
    const isBehind = (work: CardWork) => onlyBaseMoved(work, tips, trunk);
    const ready = new Set(
      mergeOrder(works).filter((work) => work.trunk === trunk && !whyNotReady(work)),
    );
    const notInTrain = works.filter((work) => !ready.has(work) && isBehind(work));

    const cooldownMs = this.cooldownEnd - Date.now();
    if (cooldownMs <= 0) {
      this.cooldownEnd =
        Date.now() + Math.min(notInTrain.length * COOLDOWN_MS, context.timing.pollMs);
    }
    const coolingDown = cooldownMs > 0 ? notInTrain : [];
    const behind = [...[...ready].slice(NEAR_THE_HEAD).filter(isBehind), ...coolingDown];

    const base = tips.get(trunk);
    if (!base || behind.length === 0) return { deferred: new Set<CardWork>() };
    const mergedByHand = await this.headsIn(base, context);
    const deferred = new Set(behind.filter(({ pull }) => !mergedByHand.has(pull.head)));
    return { deferred, requeueMs: coolingDown.length > 0 ? cooldownMs : undefined };
  }

  private async headsIn(base: string, { mirror }: ReconcileContext): Promise<Set<string>> {
    if (this.merged?.base !== base) {
      const args = ['for-each-ref', `--merged=${base}`, '--format=%(objectname)'];
      this.merged = { base, heads: new Set((await mirror.git.run(args)).split('\n')) };
    }
    return this.merged.heads;
  }
}

/** The few cards with a base branch of their own are never deferred. */
function onlyBaseMoved(work: CardWork, tips: Map<string, string>, trunk: string) {
  const { change, pull, below } = work;
  if (work.trunk !== trunk || pull.baseBranch !== trunk) return false;
  if (pull.baseCommit === tips.get(trunk)) return false;
  if (below || change.isRevert || pull.askedTime || pull.notice || pull.blockingProblem)
    return false;
  if (change.ready !== (pull.state === 'open')) return false;
  return tips.get(pull.branch) === pull.head && change.commit === pull.seenCommit;
}
