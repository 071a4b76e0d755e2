import { Code, ConnectError } from '@connectrpc/connect';
import { type Card, CardSchema } from '#browser-contracts/board/v1/card';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { cards, maskOf, work } from '../api/clients.js';
import { reasonOf, sentenceOf } from '../api/refusal.js';
import { choose } from '../design/choice.dialog.js';
import { countOf, shortCommit } from '../design/words.js';
import type { ProjectScope } from '../projects/project.hook.js';
import { countTypedComments } from '../reviewing/typed-comments.hook.js';
import type { AssigneeOption } from './card-fields.view.js';

// These commands may have to ask the person a question. Each returns undefined if the person
// cancels.

export async function withinWipLimit<Result>(send: (overrideWip: boolean) => Promise<Result>) {
  try {
    return await send(false);
  } catch (error) {
    if (reasonOf(error) !== 'WIP_LIMIT') throw error;
    const answer = await choose({
      title: 'The WIP limit is reached',
      message: sentenceOf(error),
      answers: { override: 'Override, on the record' },
    });
    return answer && send(true);
  }
}

interface Question {
  title: string;
  button: string;
}

const ask = ({ title, button }: Question, message: string) =>
  choose({ title, message, answers: { confirm: button } });

/** If the server says that something is still open, this asks the person and sends again. */
export async function confirming<Result>(
  question: Question,
  send: (confirmed: boolean) => Promise<Result>,
) {
  try {
    return await send(false);
  } catch (error) {
    if (reasonOf(error) !== 'UNCONFIRMED') throw error;
    return (await ask(question, sentenceOf(error))) && send(true);
  }
}

/**
 * Wraps a command that approves a card's work. The server knows about saved drafts but not about
 * comments that are only typed, so this asks about those first.
 */
async function approving<Result>(
  card: string,
  question: Question,
  send: (confirmed: boolean) => Promise<Result>,
) {
  const typed = countTypedComments(card);
  const message = `You have typed ${countOf(typed, 'comment')} that the agent has not seen.`;
  if (typed > 0 && !(await ask(question, message))) return undefined;
  return confirming(question, send);
}

async function takesDescendants({ key, rollup }: Card, title: string) {
  const open = rollup ? rollup.total - rollup.done : 0;
  if (open === 0) return false;
  const answer = await choose({
    title,
    message: `${key} has ${countOf(open, 'open card')} under it.`,
    answers: { alone: `Only ${key}`, along: 'Take them along' },
  });
  return answer && answer === 'along';
}

export async function moveCard(card: Card, to: Column, before?: string, isApproval = false) {
  const closes =
    to.slug !== card.column && to.flags.some((flag) => flag === 'done' || flag === 'deferred');
  const withDescendants = closes && (await takesDescendants(card, `Move to ${to.name}`));
  if (withDescendants === undefined) return undefined;
  const move = { card: card.key, column: to.slug, before, version: card.version, withDescendants };
  const question = { title: `Move ${card.key} to ${to.name}?`, button: 'Move anyway' };
  const concludes =
    to.slug !== card.column && to.flags.some((flag) => flag === 'done' || flag === 'merges_pr');
  return withinWipLimit((overrideWip) => {
    const send = (confirmed: boolean) => cards.moveCard({ ...move, overrideWip, confirmed });
    return isApproval || concludes
      ? approving(card.key, question, send)
      : confirming(question, send);
  });
}

/** Makes the move that the reviewers' playbook would have made if human review were off. */
export async function approveCard(card: Card, { workflow, columnOf }: ProjectScope) {
  const playbook = workflow.playbooks.findLast(
    ({ kind, from, working, types }) =>
      kind === 'review' &&
      [from, working].includes(card.column) &&
      (types.length === 0 || types.includes(card.type)),
  );
  const to = playbook && columnOf(playbook.to);
  if (!to) throw new ConnectError('The workflow has changed; move the card by hand.', Code.Aborted);
  return moveCard(card, to, undefined, true);
}

export async function archiveCard(card: Card) {
  const withDescendants = await takesDescendants(card, `Archive ${card.key}`);
  if (withDescendants === undefined) return undefined;
  return cards.archiveCard({ card: card.key, withDescendants });
}

export function restoreCard({ key }: Card) {
  return withinWipLimit((overrideWip) => cards.restoreCard({ card: key, overrideWip }));
}

export function mergeCard({ key, pullRequest }: Card) {
  return approving(key, { title: `Merge ${key}?`, button: 'Merge anyway' }, (confirmed) =>
    work.mergeCard({ card: key, commit: pullRequest?.judgedCommit, confirmed }),
  );
}

export async function acceptCard({ key, pullRequest }: Card, mayMerge: boolean) {
  const accept = (manner?: { merge: boolean; commit: string }) =>
    approving(key, { title: `Accept ${key}?`, button: 'Accept anyway' }, (confirmed) =>
      work.acceptCard({ card: key, ...manner, confirmed }),
    );
  if (pullRequest?.state !== 'open' && pullRequest?.state !== 'draft') return accept();
  const commit = pullRequest.judgedCommit;
  const answer = await choose({
    title: `Accept ${key}`,
    message:
      `Pull request #${pullRequest.number} is open, at ${shortCommit(commit)}. ` +
      (mayMerge ? 'Should it be merged too?' : 'Only an approver can merge it.'),
    answers: { leave: 'Accept without merging', ...(mayMerge && { merge: 'Merge and accept' }) },
  });
  return answer && accept({ merge: answer === 'merge', commit });
}

export type CardChange = Partial<Omit<Card, '$typeName' | '$unknown' | 'assignee'>> & {
  assignee?: AssigneeOption;
};

export function updateCard(card: string, version: number, fields: CardChange) {
  return cards.updateCard({ card, version, fields, updateMask: maskOf(CardSchema, fields) });
}
