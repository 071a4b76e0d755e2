import { type Anchor, LONGEST_CONTEXT } from '#anchors';
import { Refusal } from '#refusal';
import type { ReportCommentEntity } from './report-comment.entity.js';

export const MOST_COMMENTS = 300;
const LONGEST_TEXT = 4000;
/** The card comment only has to say which passage is meant: the agent reads each one whole. */
const LONGEST_EXCERPT = 300;

const invalid = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'COMMENT', sentence);

export function readText(what: string, given: string): string {
  const text = given.replaceAll('\0', '').trim();
  if (!text) throw invalid(`${what} is empty; give it some text.`);
  if (text.length <= LONGEST_TEXT) return text;
  throw invalid(
    `${what} has ${text.length} characters, and the limit is ${LONGEST_TEXT}; shorten it.`,
  );
}

export function readAnchor(anchor: Anchor | undefined): Anchor {
  if (!anchor) throw invalid('The comment names no passage; select one.');
  const { prefix, suffix, repeated } = anchor;
  if ([prefix, suffix].some((side) => side.length > LONGEST_CONTEXT || side.includes('\0'))) {
    throw invalid(
      `A passage's context is not text of at most ${LONGEST_CONTEXT} characters; send less of it.`,
    );
  }
  return { quote: readText('The passage', anchor.quote), prefix, suffix, repeated };
}

/** A passage is the report's text, and must not be read as Markdown. */
function excerptOf({ quote }: Anchor): string {
  const letters = [...quote.replace(/\s+/g, ' ')];
  const excerpt = letters.slice(0, LONGEST_EXCERPT).join('');
  const escaped = excerpt
    .replace(/[\\`*_[\]<>|~&]|^[#+-]/g, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
  return letters.length > LONGEST_EXCERPT ? `${escaped}…` : escaped;
}

export function cardCommentOf(overall: string, drafts: ReportCommentEntity[]): string {
  const items = drafts.map(({ anchor, text, reopens }) => {
    return `> ${excerptOf(anchor)}\n\n${reopens ? 'Reopened: ' : ''}${text}`;
  });
  return ['Changes requested to the report.', overall, ...items].filter(Boolean).join('\n\n');
}
