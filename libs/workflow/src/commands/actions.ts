import { mergeGates } from '../gates/index.js';
import { isLive, lastWorkRound } from '../model/card.js';
import {
  dispatches,
  firstDoneColumn,
  has,
  isInbox,
  playbooksIn,
  revisionColumn,
} from '../model/columns.js';
import type { Decision, Waiting } from '../model/decision.js';
import { listOf } from '../model/sentences.js';
import { columnHere, type Situation, statusOf } from '../model/situation.js';
import { isRed, isUnmerged, notGreen, pullRequestOf, readyPullRequest } from '../model/work.js';
import { isUpForJudgement } from './judge.js';
import { whyNoRecheck } from './recheck.js';

export type Action =
  | 'run'
  | 'stop'
  | 'merge'
  | 'accept'
  | 'accept_suggestion'
  | 'feedback'
  | 'request_changes'
  | 'recheck';

/**
 * Says why an action is not possible now. `decision` is what `decide` returns for the situation.
 */
type ActionCheck = (situation: Situation, decision: Decision) => Waiting | undefined;

const refuse = (reason: string, message: string): Waiting => ({ reason, message });

const run: ActionCheck = (situation, decision) => {
  const { workflow, card } = situation;
  const waiting = 'waiting' in decision ? decision.waiting : undefined;
  const cleared =
    ['run', 'stopped', 'retry', 'loop', 'base_failed'].includes(waiting?.reason ?? '') ||
    waiting?.park === 'intervention';
  // A limit may have lifted since the card was decided, as when a person acts on a relative.
  if (cleared || waiting?.park === 'person' || decision.kind === 'start') return undefined;
  if (card.rounds.some(isLive))
    return refuse('running', `${card.key} is queued or running already.`);
  const here = columnHere(situation);
  if (waiting && playbooksIn(workflow, here, card.type).length > 0) return waiting;
  const starts = workflow.columns
    .filter((column) =>
      playbooksIn(workflow, column, card.type).some(
        ({ from, kind }) => from === column.slug && kind !== 'review',
      ),
    )
    .map(({ name }) => name);
  const remedy = starts.length > 0 ? `; move it to ${listOf(starts, 'or')}` : '';
  return refuse('nothing_to_run', `No agent works on ${card.key} in ${here.name}${remedy}.`);
};

/** The waiting reasons that can lead to a round or a merge without anybody touching the card. */
const PENDING = [
  'retry',
  'dependency',
  'dependency_shelved',
  'children',
  'tasks',
  'filer',
  'wip_stories',
  'wip_epics',
  'answer',
  'checks',
  'forge',
  'base_failed',
  'host_refused',
];

const stop: ActionCheck = (situation, decision) => {
  const { card } = situation;
  const waiting = decision.kind === 'wait' ? decision.waiting : undefined;
  const underWay =
    decision.kind === 'merge' ||
    (dispatches(columnHere(situation)) && PENDING.includes(waiting?.reason ?? ''));
  if (underWay || card.rounds.some(isLive)) return undefined;
  return refuse('nothing_to_stop', `${card.key} is neither queued nor running.`);
};

const merge: ActionCheck = (situation, decision) => {
  const { card } = situation;
  if (pullRequestOf(situation)?.state === 'merged')
    return refuse('merged', `${card.key} has merged.`);
  if (!isUnmerged(situation))
    return refuse('nothing_to_merge', `${card.key} has no commits to merge.`);
  if (card.rounds.some(isLive)) {
    return refuse('running', `An agent is at work on ${card.key}; wait for it, or press Stop.`);
  }
  const pullRequest = readyPullRequest(situation);
  if (!pullRequest || isRed(pullRequest)) return notGreen(situation);
  if (decision.kind === 'merge')
    return refuse('merging', `${card.key} is in the merge train already.`);
  return mergeGates(situation);
};

const accept: ActionCheck = (situation) => {
  const here = columnHere(situation);
  if (has(here, 'done')) return refuse('done', `${situation.card.key} is done already.`);
  const done = firstDoneColumn(situation.workflow);
  const leadsToDone =
    here.moves.length === 0 ? here.role === 'review' : here.moves.includes(done?.slug ?? '');
  if (leadsToDone && !situation.card.rounds.some(isLive)) return undefined;
  return refuse('not_finished', `The work on ${situation.card.key} is not yet up for acceptance.`);
};

const acceptSuggestion: ActionCheck = (situation) => {
  const { workflow, card } = situation;
  const here = columnHere(situation);
  if (isInbox(workflow, here) && !card.state.plan) return undefined;
  return refuse('no_suggestion', `${card.key} is no suggestion that waits in the inbox.`);
};

const feedback: ActionCheck = (situation) => {
  const { workflow, card } = situation;
  const done = has(columnHere(situation), 'done');
  if (done && pullRequestOf(situation)?.state === 'merged') {
    return refuse(
      'merged',
      `${card.key} has merged; move it back out of ${columnHere(situation).name} first.`,
    );
  }
  if (card.rounds.some(isLive)) {
    return refuse('running', `An agent is at work on ${card.key}; a comment reaches it.`);
  }
  if (lastWorkRound(card) && revisionColumn(workflow)) return undefined;
  return refuse(
    'not_finished',
    `No agent has worked on ${card.key} yet; edit it or comment instead.`,
  );
};

const requestChanges: ActionCheck = (situation) => {
  const here = columnHere(situation);
  const open = !has(here, 'done') && revisionColumn(situation.workflow);
  if (open && isUpForJudgement(situation)) return undefined;
  const message = `${situation.card.key} is not up for review in ${here.name}; send this when its work stands finished.`;
  return refuse('not_in_review', message);
};

const CHECKS: Record<Action, ActionCheck> = {
  run,
  stop,
  merge,
  accept,
  accept_suggestion: acceptSuggestion,
  feedback,
  request_changes: requestChanges,
  recheck: whyNoRecheck,
};

export function whyNotPossible(action: Action, situation: Situation, decision: Decision) {
  const { workflow, card } = situation;
  if (card.archived) return refuse('archived', `${card.key} is archived; restore it first.`);
  if (statusOf(workflow, card) === 'deferred') {
    return refuse('deferred', `${card.key} is deferred; bring it back to the board first.`);
  }
  return CHECKS[action](situation, decision);
}

export function possibleActions(situation: Situation, decision: Decision): Action[] {
  const actions = Object.keys(CHECKS) as Action[];
  return actions.filter((action) => !whyNotPossible(action, situation, decision));
}
