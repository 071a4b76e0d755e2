import { mergeGates } from '../gates/index.js';
import { heldForApprover } from '../gates/self-merge.rule.js';
import { codeColumn, has, initialColumn, isInbox, isPast, withRole } from '../model/columns.js';
import { type Decision, wait, type Waiting } from '../model/decision.js';
import { mergesHere } from '../model/judging.js';
import { columnHere, type Situation } from '../model/situation.js';
import { isUnmerged, notGreen, pullRequestOf, readyPullRequest } from '../model/work.js';

const DAYS_ON_THE_BOARD = 7;

/** Explains why a card waits when no rule has anything for it to do. */
export function idle(situation: Situation): Decision {
  const waiting = isUnmerged(situation) ? waitOfUnmergedWork(situation) : undefined;
  if (has(columnHere(situation), 'done')) return archiveWhenDue(situation, waiting);
  return { kind: 'wait', waiting: waiting ?? waitForPerson(situation) };
}

function waitOfUnmergedWork(situation: Situation): Waiting | undefined {
  const { workflow } = situation;
  const here = columnHere(situation);
  const mergeable = here.role === 'review' || has(here, 'done') || mergesHere(situation);
  const waiting = notGreen(situation);
  if (waiting?.reason === 'unfinished' && !mergeable) {
    return isPast(workflow, here, codeColumn(workflow)) ? waiting : undefined;
  }
  const held = readyPullRequest(situation) && heldForApprover(situation);
  if (held && (held.reason === 'unfinished' || (mergeable && !waiting))) {
    return waitOfHeldWork(situation, held, mergeable && waiting?.reason !== 'red');
  }
  if (waiting?.reason === 'checks') {
    const next = mergeable ? 'an approver to merge it' : `a person to move it on from ${here.name}`;
    return { reason: 'checks', message: `Waiting for the checks, and then for ${next}.` };
  }
  if (waiting || !mergeable) return waiting;
  const { checks, notice = '' } = pullRequestOf(situation) ?? {};
  const state = checks === 'none' ? 'has no checks' : 'is green';
  const message = `${notice} The pull request ${state}; an approver can merge it.`.trim();
  return mergeGates(situation) ?? { reason: 'approval', message };
}

function waitOfHeldWork(
  situation: Situation,
  { reason, message }: Waiting,
  mergeable: boolean,
): Waiting {
  const { notice = '' } = pullRequestOf(situation) ?? {};
  const merge = mergeable && !mergeGates(situation) ? ', or an approver can merge it as it is' : '';
  return {
    reason,
    message: `${notice} ${message}; a person can send it back to an agent${merge}.`.trim(),
  };
}

function waitForPerson(situation: Situation): Waiting {
  const { workflow, card } = situation;
  const here = columnHere(situation);
  const { role, name } = here;
  if (card.state.suggested && isInbox(workflow, here)) {
    const message = `This is a suggestion; a person accepts it into ${initialColumn(workflow, true).name}, or archives it.`;
    return { reason: 'suggestion', message };
  }
  if (card.state.sentBack) {
    const message = 'It came back as too long; a person must shorten or split it, and move it on.';
    return { reason: 'person', message };
  }
  if (role === 'review') {
    const message = 'There is nothing to merge; a person can accept it or send it back.';
    return { reason: 'approval', message };
  }
  return { reason: 'person', message: `Waiting for a person to move it on from ${name}.` };
}

/** A done card leaves the board after a week, unless it has yet to be merged there or released. */
function archiveWhenDue(situation: Situation, waiting?: Waiting): Decision {
  const { workflow, card, now } = situation;
  const released = withRole(workflow, 'released');
  const merged = pullRequestOf(situation)?.state === 'merged';
  if (merged && released && released.slug !== card.column) {
    return wait('release', 'It has merged, and is about to join a release.');
  }
  const stays = waiting && mergesHere(situation);
  const lookAgainAt = stays
    ? undefined
    : new Date(card.enteredAt.getTime() + DAYS_ON_THE_BOARD * 86_400_000);
  if (lookAgainAt && lookAgainAt <= now) return { kind: 'archive' };
  return waiting ? { kind: 'wait', waiting, lookAgainAt } : { kind: 'rest', lookAgainAt };
}
