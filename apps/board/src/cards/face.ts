import { Card, type Relative } from '#contracts/board/v1/card';
import { isLive, statusOf, type Workflow } from '#workflow';
import { isLeftToPerson } from '../snapshots/need.js';
import type { RelativeCard } from '../storage/card-rows.js';
import type { CardEntity } from '../storage/card.entity.js';

/** A card as lists show it. Its `rounds` need hold no more than the live ones and the latest. */
export function faceOf(card: CardEntity): Card {
  const { key, project, title, type, rank, priority, dependencies, tags, assignee } = card;
  const { express, preApproved, archived, actions, version, state, pullRequest } = card;
  const live = card.rounds.filter(isLive);
  const round = live.find(({ phase }) => phase !== 'queued') ?? live[0] ?? card.rounds.at(-1);
  return Card.create({
    ...{ key, project, title, type, rank, priority, dependencies, tags },
    ...{ express, preApproved, archived, actions, version },
    uid: card.uid,
    column: card.drawnIn,
    assignee: assignee
      ? { name: 'agent' in assignee ? assignee.agent : '', ...assignee }
      : undefined,
    parent: card.parent ?? undefined,
    waiting: card.waitingReason
      ? { reason: card.waitingReason, message: card.waitingMessage ?? '' }
      : undefined,
    needs: card.needs ?? undefined,
    leftToPerson: isLeftToPerson(card),
    parking: card.parkedFor ? { reason: card.parkedFor, origin: card.column } : undefined,
    round: round?.toMessage(),
    branch: state.branch,
    baseBranch: card.baseBranch ?? undefined,
    pullRequest:
      pullRequest && pullRequest.branch === state.branch
        ? {
            ...pullRequest,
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
