import { Injectable } from '@nestjs/common';
import {
  ConversationServiceDefinition,
  WorkServiceDefinition,
} from '#contracts/board/v1/card_service';
import { type Caller, Signer } from '#identity';
import { Peers } from '#service';
import { choicesOf } from './notice.view.js';
import type { Notice } from './notices.js';

/**
 * Calls the board in a person's own name, so its rules and their role decide, as from a browser.
 * Each method returns what to tell them, or throws the board's refusal.
 */
@Injectable()
export class CardActions {
  constructor(
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  async press(person: Caller, notice: Notice, choice: string): Promise<string> {
    const { card, question, commit } = notice.need;
    const late = `That has been dealt with already; see ${card} on the board.`;
    if (!choicesOf(notice.need).some(({ name }) => name === choice)) return late;

    // A late answer still goes to the board, which can say who was first.
    if (choice === 'allow' || choice === 'deny') {
      await this.answer(person, notice, { allow: choice === 'allow' });
      return choice === 'allow' ? 'Allowed.' : 'Denied.';
    }
    const answer = question?.options[Number(choice)];
    if (answer !== undefined) return this.answer(person, notice, { answer });

    if (notice.gone) return late;
    const work = this.peers.client(WorkServiceDefinition);
    const options = await this.as(person);
    if (choice === 'stop')
      return work.stopCard({ card }, options).then(() => `${card} is stopped.`);
    if (choice === 'run') return work.runCard({ card }, options).then(() => `${card} will run.`);
    await work.mergeCard({ card, commit }, options);
    return `${card} is in the merge train.`;
  }

  /** Words never decide an approval, since "fine" and "not fine" would be alike. */
  async reply(person: Caller, notice: Notice, text: string, requestId: string): Promise<string> {
    const { card, question } = notice.need;
    if (question && question.kind !== 'approval') {
      return this.answer(person, notice, { answer: text });
    }
    const done = await this.comment(person, card, text, requestId);
    return question && !notice.gone ? `${done} The action still waits for Allow or Deny.` : done;
  }

  async comment(person: Caller, card: string, text: string, requestId: string): Promise<string> {
    const conversation = this.peers.client(ConversationServiceDefinition);
    await conversation.createComment({ card, text, requestId }, await this.as(person));
    return `Your comment is on ${card}.`;
  }

  private async answer(
    person: Caller,
    { need }: Notice,
    said: { answer?: string; allow?: boolean },
  ) {
    const conversation = this.peers.client(ConversationServiceDefinition);
    const request = { card: need.card, question: need.question?.id, ...said };
    await conversation.answerQuestion(request, await this.as(person));
    return `Your answer is on ${need.card}.`;
  }

  private async as(person: Caller) {
    return { token: await this.signer.sign(person), deadlineMs: 10_000 };
  }
}
