import type {
  Card,
  HistoryEntry,
  Question,
  Receipt,
  ReceiptLine,
  Relative,
  Round,
} from '#contracts/board/v1/card';
import { hostLabel, hostWarning } from '#job-environment';
import { dollars, spendingText, tokenCount } from '../spending/spending.view.js';
import { properties, table } from '../terminal/table.js';
import { indent, oneLine, paint, paragraphs, shortCommit } from '../terminal/text.js';
import { localTime, relativeTime } from '../terminal/time.js';
import { statusOf, toneOf } from './card-status.js';

/** A card's column and status, as printed after a command. */
export function cardSummary(card: Card): string {
  const place = card.archived ? 'archived' : card.column;
  const status = paint(oneLine(statusOf(card)), toneOf(card));
  return `${paint(`${card.key}  ${oneLine(card.title)}`, 'bold')}  [${place}]\n${indent(status)}`;
}

export function cardTable(cards: Card[]): string {
  if (cards.length === 0) return 'There are no such cards.';
  const state = (card: Card) => ({
    text: card.waiting ? `waits: ${card.waiting.reason}` : (card.round?.phase ?? ''),
    tone: toneOf(card),
  });
  return table([
    ['CARD', 'COLUMN', 'TYPE', 'STATE', 'TITLE'],
    ...cards.map((card) => [card.key, card.column, card.type, state(card), card.title]),
  ]);
}

export function cardPage(card: Card): string {
  const { pullRequest: pull, rollup } = card;
  const section = (heading: string, body: string) =>
    body && `${paint(heading, 'bold')}\n${indent(body)}`;
  return paragraphs(
    cardSummary(card).trimEnd(),
    properties({
      Type: card.type,
      Priority: card.priority,
      Assignee: card.assignee?.name || card.assignee?.agent,
      Marks: card.preApproved ? 'pre-approved' : card.express && 'express',
      Parent: card.parent,
      Progress: rollup && `${rollup.done} of ${rollup.total} done`,
      'Runner tags': card.tags.join(', '),
      Branch: card.branch,
      'Base branch': card.baseBranch,
      'Stacked on': card.stackedOn,
      'Pull request':
        pull &&
        `#${pull.number} ${pull.state}, checks: ${pull.checksState}${pull.conflict ? ', in conflict' : ''}`,
      Release: card.release,
      'On the forge': pull?.url,
      Used: !!card.spending?.rounds && spendingText(card.spending),
      'You can': card.actions.join(', '),
    }),
    section('Refused hosts', refusedHostsText(card)),
    section('Description', card.description),
    section('Criteria', card.criteria.map((criterion) => `- ${oneLine(criterion)}`).join('\n')),
    section('Questions', card.questions.map(questionText).join('\n')),
    section('Depends on', relativeTable(card.dependsOn)),
    section('Needed by', relativeTable(card.dependents)),
    section('Children', relativeTable(card.children)),
    section('Receipts', card.receipts.map(receiptText).join('\n')),
    section('Rounds', card.rounds.map(roundText).join('\n')),
  );
}

export function historyPage(entries: HistoryEntry[]): string {
  return entries.map((entry) => entryText(entry, relativeTime(entry.time).padEnd(10))).join('\n');
}

export function entryText({ author, kind, text }: HistoryEntry, time: string): string {
  const heading = `${paint(time, 'dim')}  ${oneLine(author?.name ?? '')}`;
  const said = ['comment', 'note', 'question', 'answer'].includes(kind);
  return said ? `${heading}, ${kind}:\n${indent(text)}` : `${heading}: ${oneLine(text)}`;
}

function refusedHostsText({ project, refusedHosts }: Card): string {
  const [first] = refusedHosts;
  if (!first) return '';
  const lines = refusedHosts.map((host) =>
    `- ${hostLabel(host)}\n${indent(hostWarning(host.entry) ?? '')}`.trimEnd(),
  );
  // A shell would read the brackets of an IPv6 address as a pattern.
  const host = refusedHosts.length > 1 ? 'HOST' : first.entry.replace(/^\[.*/, "'$&'");
  const remedy = `An owner of ${project} can run \`yardmaster project set ${project} --allow-host ${host}\`, or keep refusing it with --deny-host.`;
  return [...lines, remedy].join('\n');
}

function roundText(round: Round): string {
  const { number, agent, kind, cause, phase, verdict, startTime, endTime, costUsd } = round;
  const tokens = (round.inputTokens ?? 0) + (round.outputTokens ?? 0);
  const details = [
    `${agent} (${cause === 'fix' ? cause : kind})`,
    verdict ?? phase,
    shortCommit(round.commit),
    startTime && endTime && `${Math.round((endTime.getTime() - startTime.getTime()) / 1000)} s`,
    tokens > 0 && tokenCount(tokens),
    costUsd === undefined ? endTime && 'cost unknown' : dollars(costUsd),
  ];
  return `${number}. ${details.filter(Boolean).join(', ')}\n${indent(round.summary)}`.trimEnd();
}

function questionText({ id, kind, text, options, answer, withdrawn }: Question): string {
  const suggested = options.length > 0 ? `; suggested: ${options.join(' | ')}` : '';
  const how = kind === 'approval' ? '; `card allow` or `card deny` decides it' : suggested;
  const unanswered = withdrawn ? 'Withdrawn' : `Open (${id})${how}`;
  return `${text}\n${indent(answer === undefined ? unanswered : `Answer: ${answer}`)}`;
}

function relativeTable(relatives: Relative[]): string {
  const place = ({ standing, column }: Relative) => (standing === 'archived' ? standing : column);
  return table(relatives.map((relative) => [relative.key, place(relative), relative.title]));
}

const listed = (lines: ReceiptLine[]) =>
  lines.map(({ name, result }) => `${name}: ${result}`).join(', ') || 'none';

function receiptText(receipt: Receipt): string {
  const { pullRequest, baseBranch, mergedCommit, mergeTime, head, judgedCommit } = receipt;
  const evidence = properties({
    [`Checks at ${shortCommit(head)}`]: listed(receipt.checks),
    [`Verdicts at ${shortCommit(judgedCommit)}`]: listed(receipt.verdicts),
    'Approved by': receipt.approvers.join(', '),
  });
  return `#${pullRequest} merged into ${baseBranch} as ${shortCommit(mergedCommit)}, ${localTime(mergeTime)}\n${indent(evidence)}`;
}
