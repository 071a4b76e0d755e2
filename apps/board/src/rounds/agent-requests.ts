import type { Request } from '#contracts/dispatcher/v1/job';
import type { Transaction } from '#database';
import { answerDeadline, isLive } from '#workflow';
import type { LockedCard } from '../reconcile/locked-card.js';
import { oldestOpen, QuestionEntity } from '../storage/question.entity.js';
import type { RoundEntity } from '../storage/round.entity.js';

const LONGEST_TEXT = 8192;
const MOST_REQUESTS = 20;

/** Reconciles the card's questions with the requests that a running agent reports as open. */
export async function syncRequests(
  tx: Transaction,
  locked: LockedCard,
  round: RoundEntity,
  reported: Request[],
) {
  const { card, situation } = locked;
  if (reported.length === 0 && !round.askedAt) return;
  // The round was stopped because nobody answered, so its questions stay open on the card.
  const deadline = answerDeadline(situation, round);
  if (round.phase === 'stopped' && deadline && round.endedAt && deadline <= round.endedAt) return;

  const requests = isLive(round) ? reported.slice(0, MOST_REQUESTS) : [];
  const known = await tx.findBy(QuestionEntity, { card: card.key, round: round.id });
  for (const question of known.filter((each) => each.isOpen)) {
    if (requests.some(({ id }) => id === question.id)) continue;
    await tx.save(Object.assign(question, { withdrawn: true }));
    card.openQuestions -= 1;
  }
  for (const { id, kind, text, options } of requests) {
    if (known.some((question) => question.id === id)) continue;
    const question = tx.create(QuestionEntity, {
      ...{ id, card: card.key, round: round.id, options, withdrawn: false },
      kind: kind === 'approval' ? kind : 'question',
      author: { kind: 'agent', name: round.agent },
      text: text.slice(0, LONGEST_TEXT),
      createdAt: situation.now,
    });
    known.push(await tx.save(question));
    // The history is Markdown, so a command is indented as code to keep it unchanged.
    const shown = kind === 'approval' ? question.text.replace(/^/gm, '    ') : question.text;
    locked.record(question.author, 'question', shown, { event: { question: id } });
    card.openQuestions += 1;
  }
  situation.facts.openQuestions = card.openQuestions;
  round.askedAt = oldestOpen(known, round.id);
}
