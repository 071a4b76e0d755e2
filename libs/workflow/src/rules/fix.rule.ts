import { lastWorkRound } from '../model/card.js';
import { dispatches } from '../model/columns.js';
import type { Rule, Waiting } from '../model/decision.js';
import { columnHere, type PullRequestFacts, type Situation } from '../model/situation.js';
import { isRed, isUnfinished, problemOf, readyPullRequest, whyRed } from '../model/work.js';
import { assignedToPerson, dutiesOf } from '../rounds/duties.js';
import { fixesThatLeftItRed, loop, LOOP_LIMITS } from '../rounds/limits.js';
import { isFulfilled } from '../rounds/progress.js';
import { start } from './decisions.js';

/** A failed check or a conflict starts a fix round by the last work agent, in the same column. */
export const fix: Rule = (situation) => {
  const { workflow, card } = situation;
  const pullRequest = readyPullRequest(situation);
  const agent = lastWorkRound(card)?.agent;
  if (!pullRequest || !isRed(pullRequest) || assignedToPerson(situation)) return undefined;
  // Unfinished work gets no fix, because a finished fix would make all of it count as finished.
  if (isUnfinished(situation)) return undefined;
  if (!agent || !workflow.agents.some(({ name }) => name === agent)) return undefined;
  if (!dispatches(columnHere(situation))) return undefined;

  // A work playbook that has yet to run here gets the failure in its own brief.
  const work = dutiesOf(situation).filter(({ kind }) => kind === 'work');
  if (work.some((duty) => !isFulfilled(situation, duty))) return undefined;
  const own = work.find((duty) => duty.agent === agent) ?? work.at(-1);

  const forBase = waitForBase(situation, pullRequest);
  if (forBase) return { kind: 'wait', waiting: forBase };
  if (fixesThatLeftItRed(situation) >= LOOP_LIMITS.fixes) {
    const waiting = loop(`${whyRed(pullRequest)} after ${LOOP_LIMITS.fixes} fix rounds`);
    return { kind: 'wait', waiting };
  }
  return start(situation, own ?? { kind: 'work', agent }, 'fix');
};

/** A failure that the base shares is not the card's to fix. A conflict always is. */
function waitForBase({ card }: Situation, pullRequest: PullRequestFacts): Waiting | undefined {
  const { base, baseBranch, conflict } = pullRequest;
  if (!base || base === 'passed' || conflict) return undefined;
  if (base !== 'mended' && card.state.fixDespiteBase) return undefined;
  if (base === 'failed') {
    const message = `${whyRed(pullRequest)}, so no fix round starts; the card goes on when ${baseBranch} passes, or a person presses Run to have its agent fix it.`;
    return { reason: 'base_failed', message };
  }
  if (base === 'pending' && pullRequest.problem && !pullRequest.hostRefused) {
    const message = `${pullRequest.problem} A person can press Run to start a fix round without waiting for that.`;
    return { reason: 'base_failed', message };
  }
  const message =
    base === 'mended'
      ? `${baseBranch} passes the check again; the card is being brought up to date with it.`
      : `The check has failed; a fix round starts unless ${baseBranch}, which is being checked, fails it too.`;
  return problemOf(pullRequest) ?? { reason: 'checks', message };
}
