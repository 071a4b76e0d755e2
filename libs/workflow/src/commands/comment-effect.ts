import { decide } from '../decide.js';
import { isLive } from '../model/card.js';
import type { Actor } from '../model/decision.js';
import { columnHere, type Situation } from '../model/situation.js';
import { dutiesOf } from '../rounds/duties.js';
import { isFulfilled } from '../rounds/progress.js';
import { type Action, possibleActions } from './actions.js';
import { afterComment } from './controls.js';

export interface CommentEffect {
  agent?: string;
  message: string;
  /** The action that would reach an agent, if the comment alone starts nothing. */
  action?: Action;
}

/** What a comment would do now. It runs the real rules, so it cannot differ from what happens. */
export function effectOfComment(situation: Situation, by: Actor): CommentEffect {
  const { card } = situation;
  if (card.archived) return { message: 'The card is archived, so a comment starts nothing.' };
  const state = afterComment(situation, by);
  const agent = state.messages > card.state.messages ? state.recipient : undefined;
  if (!agent) {
    const held = card.parkedFor ? 'parked' : card.state.stopped && 'stopped';
    const why = held
      ? `The card is ${held}`
      : `No agent has the card in ${columnHere(situation).name}`;
    return { message: `${why}, so a comment starts nothing.`, action: wayToAgent(situation, by) };
  }
  const live = card.rounds.find(isLive);
  if (live?.phase === 'queued')
    return { agent, message: `A comment goes to ${agent} when its round starts.` };
  if (live) return { agent, message: `A comment goes to ${agent}, who is at work.` };
  if (decide({ ...situation, card: { ...card, state } }).kind === 'start') {
    return { agent, message: `A comment starts a round by ${agent}.` };
  }
  const message = `A comment waits for ${agent} until the card goes on.`;
  return { agent, message, action: wayToAgent(situation, by) };
}

function wayToAgent(situation: Situation, by: Actor): Action | undefined {
  const possible = possibleActions(situation, decide(situation));
  // Where no agent owes the card anything, Run only lets it move on or merge.
  const owed = dutiesOf(situation).some((duty) => !isFulfilled(situation, duty));
  const ways: (Action | false)[] = [
    owed && 'run',
    by.kind === 'person' && 'request_changes',
    'feedback',
  ];
  return ways.filter((way) => way !== false).find((way) => possible.includes(way));
}
