import * as api from '#contracts/release/v1/train';
import { Database } from '#database';
import { Allow, type Handlers, readers, Serves } from '#service';
import { CardWorkStore } from '../pull-requests/card-work-store.service.js';
import type { CardWork } from '../pull-requests/card-work.js';
import { isLive } from '../pull-requests/pull-request.entity.js';
import { requireRepository } from '../repositories/repository.entity.js';
import { blocksTrain, failureOf, queuesOf, type Wait, whyNotReady } from './train-order.js';

@Serves(api.TrainServiceDefinition)
export class TrainController implements Handlers<api.TrainServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly store: CardWorkStore,
  ) {}

  @Allow(readers)
  async getTrain({ project }: api.GetTrainRequest) {
    const repository = await requireRepository(this.database.manager, project);
    const { cards } = await this.store.load(repository);
    const inTrain: api.TrainEntry[] = [];
    const out: api.TrainEntry[] = [];
    const works = cards.flatMap((card) => card.work ?? []);
    const queues = queuesOf(works);
    for (const queue of queues) {
      let ahead: api.TrainEntry | undefined;
      for (const work of queue) {
        const { mergeProblem } = work.pull;
        const wait =
          whyNotReady(work) ??
          (mergeProblem ? { reason: 'problem', message: mergeProblem } : undefined);
        if (wait && !blocksTrain(work) && !work.pull.leadsTrain) out.push(entryOf(work, wait));
        else {
          ahead = entryOf(work, wait ?? waitOf(work, ahead), inTrain.length + 1);
          inTrain.push(ahead);
        }
      }
    }
    const queued = new Set(queues.flat());
    for (const work of works.filter((each) => each.pull.steppedOut && isLive(each.pull))) {
      if (!queued.has(work)) out.push(entryOf(work, whySteppedOut(work)));
    }
    return { entries: [...inTrain, ...out] };
  }
}

function entryOf({ change, pull, checks }: CardWork, wait: Wait, place?: number): api.TrainEntry {
  const card = change.isRevert ? undefined : change.card;
  const { number: pullRequest, head, forgePull } = pull;
  const check = change.isRevert ? checks.find(({ commit }) => commit === head) : undefined;
  const revertCheck = check && { card: change.card, job: check.id };
  return {
    card,
    title: change.title,
    pullRequest,
    url: forgePull?.url,
    head,
    place,
    revertCheck,
    ...wait,
  };
}

/** Explains a card that has left the train, and that the board does not now ask to merge. */
function whySteppedOut(work: CardWork): Wait {
  if (work.pull.state === 'draft') {
    return {
      reason: 'fix',
      message: 'It went back to an agent, and returns once that work is finished and approved.',
    };
  }
  const message =
    'It has changed since it stepped out, and returns once it has been checked and approved.';
  return failureOf(work) ?? { reason: 'judgement', message };
}

function waitOf({ pull }: CardWork, ahead?: api.TrainEntry): Wait {
  if (ahead) {
    return { reason: 'turn', message: `It waits for its turn, after ${ahead.card ?? 'a revert'}.` };
  }
  if (pull.mergeBase !== pull.baseCommit) {
    return { reason: 'update', message: `It is being brought up to date with ${pull.baseBranch}.` };
  }
  if (pull.checksState === 'pending') {
    return { reason: 'checks', message: `It waits for the checks of ${pull.head.slice(0, 7)}.` };
  }
  return { reason: 'merge', message: `It is being merged into ${pull.baseBranch}.` };
}
