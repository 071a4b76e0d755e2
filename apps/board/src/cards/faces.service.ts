import { Injectable } from '@nestjs/common';
import { Card, type Relative, type Waiting } from '#contracts/board/v1/card';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Refusal } from '#refusal';
import { Peers } from '#service';
import { awaitsRecheck, isLive, statusOf, type Workflow } from '#workflow';
import { isLeftToPerson } from '../snapshots/need.js';
import type { CardEntity } from '../storage/card.entity.js';
import type { RelativeCard } from '../storage/relatives.js';
import { LIST_FIELDS, valuesOf } from './card-fields.js';

/** The deadline is short, because a board is still worth showing without the dispatcher. */
const DEADLINE_MS = 2000;

const NOT_YET_EXPLAINED: Waiting = {
  reason: 'queue',
  message: 'Queued; the dispatcher is finding a runner.',
};
const UNREACHABLE: Waiting = {
  reason: 'service',
  message: 'Queued, but the dispatcher cannot be reached; it starts when that is running again.',
};

/** Builds cards' faces. A face's waiting sentence is the board's reason, else the dispatcher's. */
@Injectable()
export class FacesService {
  constructor(private readonly peers: Peers) {}

  /** Without `explained`, the dispatcher is not asked why queued jobs wait. */
  async of(project: string, cards: CardEntity[], { explained = true } = {}): Promise<Card[]> {
    const faces = cards.map((card) => {
      const face = faceOf(card);
      const notBegun = card.pullRequest?.baseCheck
        ? 'The check has failed, and the check of the base has not begun.'
        : 'The checks have not begun.';
      return { face, notBegun, job: queuedJobOf(card, face) };
    });
    const waits = await this.explain(
      project,
      explained ? faces.flatMap(({ job }) => job ?? []) : [],
    );
    return faces.map(({ face, job, notBegun }) => {
      if (job === undefined) return face;
      const wait = waits.get(job);
      if (!face.waiting) return { ...face, waiting: wait ?? NOT_YET_EXPLAINED };
      if (!wait) return face;
      const message = `${notBegun} ${wait.message}`;
      return { ...face, waiting: { reason: face.waiting.reason, message } };
    });
  }

  private async explain(project: string, jobs: string[]): Promise<Map<string, Waiting>> {
    if (jobs.length === 0) return new Map();
    const queue = this.peers.client(QueueServiceDefinition);
    try {
      const { waits } = await queue.explainJobs({ project, jobs }, { deadlineMs: DEADLINE_MS });
      return new Map(
        waits.map(({ job, ...wait }) => [job, { ...wait, place: wait.place || undefined }]),
      );
    } catch (error) {
      if (error instanceof Refusal) return new Map(jobs.map((job) => [job, UNREACHABLE]));
      throw error;
    }
  }
}

function queuedJobOf(card: CardEntity, { waiting, round }: Card): string | undefined {
  if (!waiting) return round?.phase === 'queued' ? round.id : undefined;
  if (waiting.reason !== 'checks') return undefined;
  const { checks = [], baseCheck } = card.pullRequest ?? {};
  return [...checks, baseCheck?.check].find((check) => check?.state === 'queued')?.id;
}

/** A card's face is what lists show of it. `card.rounds` needs to hold only the live rounds and the latest. */
export function faceOf(card: CardEntity): Card {
  const { key, project, rank, assignee, archived, actions, version, state, pullRequest } = card;
  const live = card.rounds.filter(isLive);
  const round = live.find(({ phase }) => phase !== 'queued') ?? live[0] ?? card.rounds.at(-1);
  return Card.create({
    ...valuesOf(card, LIST_FIELDS),
    ...{ key, project, rank, archived, actions, version },
    uid: card.uid,
    column: card.drawnIn,
    assignee: assignee
      ? { name: 'agent' in assignee ? assignee.agent : '', ...assignee }
      : undefined,
    waiting: card.waitingReason
      ? { reason: card.waitingReason, message: card.waitingMessage ?? '' }
      : undefined,
    needs: card.needs ?? undefined,
    leftToPerson: isLeftToPerson(card),
    parking: card.parkedFor ? { reason: card.parkedFor, origin: card.column } : undefined,
    round: round?.toMessage(),
    branch: state.branch,
    pullRequest:
      pullRequest && pullRequest.branch === state.branch
        ? {
            ...pullRequest,
            checksState: awaitsRecheck(state, pullRequest) ? 'pending' : pullRequest.checksState,
            conflict: pullRequest.conflicts.length > 0,
            unfinished: card.waitingReason === 'unfinished',
          }
        : undefined,
    spending: card.spending,
    stackedOn: state.stackedOn,
    release: (card.shipment?.branch === state.branch && card.shipment?.version) || undefined,
    rollup: card.rollup ?? undefined,
    createTime: card.createdAt,
    closeTime: card.closedAt ?? undefined,
  });
}

export function relativeOf(workflow: Workflow, row: RelativeCard): Relative {
  const { key, title, type, column } = row;
  return { key, title, type, column, standing: statusOf(workflow, row) };
}
