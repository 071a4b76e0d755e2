import type { Change } from '#contracts/board/v1/change';
import {
  commitSubject,
  commitTrailers,
  type Decision,
  isReady,
  pushedCommit,
  requiredTags,
} from '#workflow';
import type { ProjectEntity } from '../storage/project.entity.js';
import { forkPointsOf } from '../storage/round.entity.js';
import type { CardSituation } from '../storage/situation-reader.js';

const LONGEST_SUMMARY = 4000;

/** The snapshot of a card's work for the release service. A card with no commit has none. */
export function changeOf(
  situation: CardSituation,
  decision: Decision,
  { messageTemplate }: ProjectEntity,
): Change | undefined {
  const { card } = situation;
  if (!card.rounds.some(({ commit }) => commit)) return undefined;
  return {
    project: card.project,
    card: card.key,
    cardType: card.type,
    title: card.title,
    summary: card.description.slice(0, LONGEST_SUMMARY),
    cardUid: card.uid,
    archived: card.state.archivedWith !== undefined,
    branch: card.state.branch ?? '',
    commit: pushedCommit(card),
    ready: isReady(situation),
    mergeCommit: decision.kind === 'merge' ? decision.commit : undefined,
    rechecks: card.state.recheck?.number ?? 0,
    recheckBase: card.state.recheck?.base ?? false,
    order: card.queueOrder,
    tags: requiredTags(situation),
    stackedOn: card.state.stackedOn,
    forkPoints: forkPointsOf(card.rounds),
    baseBranch: card.baseBranch ?? undefined,
    subject: messageTemplate && commitSubject(messageTemplate, card),
    trailers: commitTrailers(card.requestedBy),
  };
}
