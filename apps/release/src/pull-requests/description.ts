import type { PullFields } from '../forges/forge.js';
import type { CardWork } from './card-work.js';
import type { ChangeEntity } from './change.entity.js';

const LONGEST_TITLE = 200;
const WORD_JOINER = '\u2060';
/** Matches the start of a mention, an issue reference, a link or an order to skip the checks. */
const TRIGGERS =
  /@(?=\w)|[#!](?=\d)|\bGH-(?=\d)|:(?=\/\/)|\[(?=(?:skip|no|ci|actions)\b)|\bskip-(?=checks)/gi;

const BEFORE_ADDRESS = /^.*?(?=(?:<[\w.+[\]-]+@[\w.-]+>)?$)/;
/** A forge treats a pull request as a draft if its title begins like this. */
const DRAFT_MARK = /^(?=[[(]?(?:wip|draft)\b)/i;

/** Returns text that reads the same, but triggers nothing on a forge, even in a commit message. */
function neutralise(text: string): string {
  return text
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, '')
    .replace(TRIGGERS, `$&${WORD_JOINER}`);
}

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

/** The subject of the commits that are written for a card. */
export function titleOf({ card, title, subject }: ChangeEntity): string {
  const line = neutralise(oneLine(subject) || oneLine(`${card}: ${title}`));
  return Array.from(line).slice(0, LONGEST_TITLE).join('');
}

/** Returns those commits' trailers. Addresses stay unchanged, so that a forge can link them. */
export function trailersOf({ trailers }: ChangeEntity, credits: string[] = []): string[] {
  const lines = [...credits, ...trailers].map((trailer) =>
    oneLine(trailer).replace(BEFORE_ADDRESS, neutralise),
  );
  return [...new Set(lines)];
}

export function fieldsOf({ change, pull, below }: CardWork, publicUrl?: string): PullFields {
  const link = (card: string) => linkTo(change.project, card, publicUrl);
  const paragraphs = change.isRevert
    ? [
        'This takes back a bad release. Yardmaster merges it before anything else, once it is green.',
      ]
    : [
        `The work of ${link(change.card)}, where its rounds, verdicts and approvals are.`,
        change.summary && fenced(change.summary),
        change.hasDemo && demoLine(change, publicUrl),
        below && !below.mergedCommit && `It is stacked on ${link(below.card)}, which merges first.`,
        'A review here that requests changes sends the card back to its agent. Merging here completes the card.',
      ];
  return {
    title: titleOf(change).replace(DRAFT_MARK, WORD_JOINER),
    description: paragraphs.filter(Boolean).join('\n\n'),
    base: pull.baseBranch,
    draft: pull.state === 'draft',
  };
}

export function closingComment(
  { project, card, isRevert, archived }: CardWork['pull'],
  publicUrl?: string,
): string {
  if (isRevert) return 'This revert is no longer wanted.';
  if (archived)
    return `${linkTo(project, card, publicUrl)} was archived. Restoring the card reopens this pull request.`;
  return `The work goes on under a new branch; ${linkTo(project, card, publicUrl)} leads to its pull request.`;
}

function linkTo(project: string, card: string, publicUrl?: string): string {
  return publicUrl
    ? `[${card}](${new URL(`/projects/${project}/cards/${card}`, publicUrl).href})`
    : card;
}

function demoLine({ project, card }: ChangeEntity, publicUrl?: string): string {
  if (!publicUrl) return `The demo video is on the card ${card}.`;
  return `[Watch the demo video](${new URL(`/projects/${project}/cards/${card}/demo`, publicUrl).href}).`;
}

/** The fence is longer than any run of backticks inside, so nothing there can end it. */
function fenced(raw: string): string {
  const text = neutralise(raw);
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}
