import { Injectable } from '@nestjs/common';
import { ChangeServiceDefinition } from '#contracts/board/v1/change';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Refusal } from '#rpc';
import { Peers } from '#service';
import { checkProblem } from '../checks/check.rules.js';
import { fastForward, type Push } from '../git-forge/branch.pusher.js';
import { cleanUpdate } from '../git-forge/history.js';
import type { Mirror } from '../git-forge/mirror.js';
import type { Work } from '../pull-requests/work.js';
import { WorkStore } from '../pull-requests/work.store.js';

const PEER_DEADLINE = { deadlineMs: 5000 };

/** The dispatcher's reasons that no other job's end will clear. */
const CANNOT_START = ['tag', 'no_runner'];

/** What became of one card's turn. */
interface Turn {
  /** It stays at the head of the train, and those behind it wait. */
  leads: boolean;
  refusal?: string;
  /** When to look again. Unset, an event will say. */
  again?: 'now' | 'soon';
}

/**
 * Merges one card at a time. It records nothing of its pushes: the next pass finds them in the
 * repository, just as it would after a crash.
 */
@Injectable()
export class MergeTrain {
  constructor(
    private readonly store: WorkStore,
    private readonly peers: Peers,
  ) {}

  async advance(works: Work[], mirror: Mirror, signal: AbortSignal): Promise<Turn['again']> {
    for (const work of works) {
      if (!isAboard(work)) await this.record(work, { leads: false });
    }
    let again;
    for (const work of works.filter(isAboard).sort(byPlace)) {
      const turn = await this.takeTurn(work, mirror, signal);
      await this.record(work, turn);
      again = turn.again ?? again;
      if (turn.leads) break;
    }
    return again;
  }

  private async takeTurn(work: Work, mirror: Mirror, signal: AbortSignal): Promise<Turn> {
    const { change, pull } = work;
    const { head, branch, baseBranch } = pull;
    const base = pull.baseCommit ?? '';

    if (pull.mergeBase !== base) {
      const message = `Merge ${change.card}: ${change.title}\n`;
      const update = await cleanUpdate(mirror.git, base, head, message);
      signal.throwIfAborted();
      return turnAfter(await fastForward(mirror, { branch, from: head, to: update }));
    }
    if (pull.checksState === 'pending') {
      const refusal = await this.whyCheckCannotStart(work);
      return { leads: !refusal, refusal };
    }
    const unconfirmed = await this.confirm(work);
    if (unconfirmed) return unconfirmed;
    signal.throwIfAborted();
    return turnAfter(await fastForward(mirror, { branch: baseBranch, from: base, to: head }));
  }

  private async whyCheckCannotStart({ pull, checks: [check] }: Work): Promise<string | undefined> {
    if (check?.state !== 'queued') return undefined;
    const { waits } = await this.peers
      .client(QueueServiceDefinition)
      .explainJobs({ project: pull.project, jobs: [check.id] }, PEER_DEADLINE)
      // While the dispatcher is away no other card's check would start either.
      .catch(() => ({ waits: [] }));
    return waits.find(({ reason }) => CANNOT_START.includes(reason))?.message;
  }

  /** Returns nothing if the board still wants the merge. */
  private async confirm({ pull }: Work): Promise<Turn | undefined> {
    const board = this.peers.client(ChangeServiceDefinition);
    try {
      await board.confirmMerge({ card: pull.card, commit: pull.judgedCommit }, PEER_DEADLINE);
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The board shows its own reason for saying no.
      if (error.code === 'FAILED_PRECONDITION') return { leads: false, again: 'soon' };
      return { leads: error.retryable, refusal: error.message, again: 'soon' };
    }
  }

  private record(work: Work, { leads, refusal }: Turn): Promise<void> {
    work.pull.leadsTrain = leads;
    work.pull.refusal = refusal ?? null;
    return this.store.save(work);
  }
}

function isAboard(work: Work): boolean {
  const { change, pull } = work;
  const wanted = pull.state === 'open' && change.mergeCommit === pull.judgedCommit;
  const sound = pull.checksState !== 'failed' && pull.conflicts.length === 0;
  return wanted && sound && !pull.obstacle && !checkProblem(work);
}

function byPlace(one: Work, other: Work): number {
  return (
    Number(other.pull.leadsTrain) - Number(one.pull.leadsTrain) ||
    Buffer.compare(Buffer.from(one.change.order), Buffer.from(other.change.order)) ||
    one.pull.number - other.pull.number
  );
}

function turnAfter(push: Push): Turn {
  if (typeof push === 'object') return { leads: false, refusal: push.refusal, again: 'soon' };
  return { leads: true, again: push === 'pushed' ? 'now' : 'soon' };
}
