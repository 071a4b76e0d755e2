import {
  type GetTrainRequest,
  type TrainEntry,
  TrainServiceDefinition,
} from '#contracts/release/v1/train';
import { Database } from '#database';
import { Allow, type Handlers, noSuchProject, readers, Serves } from '#service';
import { isLive } from '../pull-requests/pull-request.entity.js';
import type { Work } from '../pull-requests/work.js';
import { WorkStore } from '../pull-requests/work.store.js';
import { RepositoryRow } from '../repositories/repository.entity.js';
import { hindrance, holdsTrain, linesOf, redness, type Wait } from './train.order.js';

@Serves(TrainServiceDefinition)
export class TrainController implements Handlers<TrainServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly store: WorkStore,
  ) {}

  @Allow(readers)
  async getTrain({ project }: GetTrainRequest) {
    const repository = await this.database.manager.findOneBy(RepositoryRow, { project });
    if (!repository) throw noSuchProject(project);
    const { cards } = await this.store.load(repository);
    const aboard: TrainEntry[] = [];
    const out: TrainEntry[] = [];
    const works = cards.flatMap((card) => card.work ?? []);
    const lines = linesOf(works);
    for (const line of lines) {
      let ahead: TrainEntry | undefined;
      for (const work of line) {
        const { refusal } = work.pull;
        const stop =
          hindrance(work) ?? (refusal ? { reason: 'problem', message: refusal } : undefined);
        if (stop && !holdsTrain(work) && !work.pull.leadsTrain) out.push(entryOf(work, stop));
        else {
          ahead = entryOf(work, stop ?? waitOf(work, ahead), aboard.length + 1);
          aboard.push(ahead);
        }
      }
    }
    const lined = new Set(lines.flat());
    for (const work of works.filter((each) => each.pull.steppedOut && isLive(each.pull))) {
      if (!lined.has(work)) out.push(entryOf(work, absenceOf(work)));
    }
    return { entries: [...aboard, ...out] };
  }
}

function entryOf({ change, pull, checks }: Work, wait: Wait, place?: number): TrainEntry {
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

/** For one that has stepped out, and that the board does not ask to merge for now. */
function absenceOf(work: Work): Wait {
  if (work.pull.state === 'draft') {
    return {
      reason: 'fix',
      message: 'It went back to an agent, and returns once that work is finished and approved.',
    };
  }
  const message =
    'It has changed since it stepped out, and returns once it has been checked and approved.';
  return redness(work) ?? { reason: 'judgement', message };
}

function waitOf({ pull }: Work, ahead?: TrainEntry): Wait {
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
