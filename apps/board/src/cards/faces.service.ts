import { Injectable } from '@nestjs/common';
import type { Card, Waiting } from '#contracts/board/v1/card';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Refusal } from '#refusal';
import type { Client } from '#rpc';
import { Peers } from '#service';
import type { CardEntity } from '../storage/card.entity.js';
import { faceOf } from './face.js';

/** A board is still worth showing without the dispatcher, so it is not waited for long. */
const EXPLAIN_DEADLINE_MS = 2000;

const ON_ITS_WAY: Waiting = {
  reason: 'queue',
  message: 'Queued; the dispatcher is finding a runner.',
};
const UNREACHABLE: Waiting = {
  reason: 'service',
  message: 'Queued, but the dispatcher cannot be reached; it starts when that is running again.',
};

/** Puts each card's waiting sentence together: the board's reason, else the dispatcher's. */
@Injectable()
export class FacesService {
  private readonly queue: Client<typeof QueueServiceDefinition>;

  constructor(peers: Peers) {
    this.queue = peers.client(QueueServiceDefinition);
  }

  async of(
    project: string,
    cards: CardEntity[],
    { explained } = { explained: true },
  ): Promise<Card[]> {
    const faces = cards.map((card) => ({ card, face: faceOf(card) }));
    const jobs = faces.map(({ card, face }) => queuedJobOf(card, face));
    const explain = await this.explain(project, explained ? jobs.flatMap((job) => job ?? []) : []);
    return faces.map(({ face }, index) => {
      const job = jobs[index];
      const wait = job === undefined ? undefined : explain(job);
      if (!face.waiting)
        return { ...face, waiting: job === undefined ? undefined : (wait ?? ON_ITS_WAY) };
      if (!wait) return face;
      const message = `The checks have not begun. ${wait.message}`;
      return { ...face, waiting: { reason: face.waiting.reason, message } };
    });
  }

  private async explain(
    project: string,
    jobs: string[],
  ): Promise<(job: string) => Waiting | undefined> {
    if (jobs.length === 0) return () => undefined;
    try {
      const { waits } = await this.queue.explainJobs(
        { project, jobs },
        { deadlineMs: EXPLAIN_DEADLINE_MS },
      );
      const byJob = new Map(
        waits.map(({ job, reason, message, place }) => [
          job,
          { reason, message, place: place || undefined },
        ]),
      );
      return (job) => byJob.get(job);
    } catch (error) {
      if (error instanceof Refusal) return () => UNREACHABLE;
      throw error;
    }
  }
}

function queuedJobOf(card: CardEntity, { waiting, round }: Card): string | undefined {
  if (!waiting) return round?.phase === 'queued' ? round.id : undefined;
  if (waiting.reason !== 'checks') return undefined;
  return card.pullRequest?.checks.find(({ state }) => state === 'queued')?.id;
}
