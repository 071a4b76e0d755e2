import { Injectable } from '@nestjs/common';
import type { CallerOf } from '#identity';
import { Forwarder } from '../ingress/forwarder.service.js';
import { toolClients } from '../tools/tool-clients.js';
import { choicesOf } from './notice-message.js';
import type { Notice } from './notice.service.js';

type Person = CallerOf<'person'>;

/**
 * Calls the board as the chat's person, so the same rules and roles apply as in a browser. Each
 * method returns the text to reply with, or throws the board's refusal.
 */
@Injectable()
export class CardActionService {
  constructor(private readonly forwarder: Forwarder) {}

  async press(person: Person, notice: Notice, choice: string, confirmed: boolean): Promise<string> {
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
    const { work } = this.clientsOf(person);
    if (choice === 'stop') return work.stopCard({ card }).then(() => `${card} is stopped.`);
    if (choice === 'run') return work.runCard({ card }).then(() => `${card} will run.`);
    if (choice === 'accept_suggestion') {
      return work.acceptSuggestion({ card }).then(() => `${card} is accepted.`);
    }
    await work.mergeCard({ card, commit, confirmed });
    return `${card} is in the merge train.`;
  }

  /** A text reply never decides an approval, since "fine" cannot be told from "not fine". */
  async reply(person: Person, notice: Notice, text: string, requestId: string): Promise<string> {
    const { card, question } = notice.need;
    if (question && question.kind !== 'approval') {
      return this.answer(person, notice, { answer: text });
    }
    const done = await this.comment(person, card, text, requestId);
    return question && !notice.gone ? `${done} The action still waits for Allow or Deny.` : done;
  }

  async comment(person: Person, card: string, text: string, requestId: string): Promise<string> {
    const { conversation } = this.clientsOf(person);
    const { effect } = await conversation.createComment({ card, text, requestId });
    return `Your comment is on ${card}. ${effect?.message ?? ''}`.trim();
  }

  private async answer(
    person: Person,
    { need }: Notice,
    said: { answer?: string; allow?: boolean },
  ) {
    const { conversation } = this.clientsOf(person);
    const request = { card: need.card, question: need.question?.id, ...said };
    await conversation.answerQuestion(request);
    return `Your answer is on ${need.card}.`;
  }

  private clientsOf(person: Person) {
    return toolClients((rpc, request) => this.forwarder.callAs(person, 'telegram', rpc, request));
  }
}
