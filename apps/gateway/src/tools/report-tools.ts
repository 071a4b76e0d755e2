import { z } from 'zod';
import type { ReportComment } from '#contracts/review/v1/report';
import { ownCard, ownCardByDefault, tool } from './tool.js';

/** Agent programs cut or refuse a tool's result that is much longer. */
const PAGE_LENGTH = 40_000;

const attachReport = tool({
  name: 'attach_report',
  forRound:
    'On an analysis card: save your report, whole, as one HTML document of at most 1 MB. It is ' +
    'shown on white with readable default styles. Tables, style elements, inline styles, inline ' +
    'SVG and data: images are kept; scripts, frames, forms and anything remote are removed. To ' +
    'revise a report that exists, use edit_report.',
  input: { html: z.string().min(1) },
  async call(request, { reports }) {
    return `Saved as version ${(await reports.attachReport(request)).number}.`;
  },
});

const readReport = tool({
  name: 'read_report',
  forRound:
    "Read an analysis card's report as it was saved, after the comments that await a reply, each " +
    'with its number and passage.',
  forKey:
    "Read an analysis card's report, as HTML, after the comments that await its agent's reply.",
  readOnly: true,
  input: {
    card: ownCardByDefault,
    page: z.int().min(1).default(1).describe('A long report comes in several pages.'),
  },
  async call({ card, page }, { reports, reportComments }) {
    const { html, version } = await reports.getReport({ card });
    const { comments } = await reportComments.listReportComments({ card });
    const awaiting = comments.filter(({ state }) => page === 1 && state === 'sent');
    return [
      ...awaiting.map((comment) => commentText(comment, comments)),
      `# Version ${version?.number} of the report, page ${page} of ${Math.ceil(html.length / PAGE_LENGTH)}`,
      html.slice((page - 1) * PAGE_LENGTH, page * PAGE_LENGTH),
    ].join('\n\n');
  },
});

const quoted = (label: string, text = '') => `${label}:\n${text.replace(/^/gm, '> ')}`;

function commentText(comment: ReportComment, all: ReportComment[]): string {
  const { id, thread, author, anchor, text, passageGone } = comment;
  const earlier = all.findLast((other) => other.thread === thread && other.reply);
  const place = anchor?.repeated && `(spaces aside, the one after "${anchor.prefix.slice(-48)}")`;
  return [
    `# Comment ${id} awaits a reply`,
    quoted(passageGone ? 'Passage, no longer in the report' : 'Passage', anchor?.quote),
    place,
    earlier && quoted('Reopened after the reply', earlier.reply),
    quoted(`${author} wrote`, text),
  ]
    .filter(Boolean)
    .join('\n');
}

const editReport = tool({
  name: 'edit_report',
  forRound:
    'Change parts of your report without sending it whole. The edits are applied in order, all ' +
    'or none. Saving cleans the HTML, so copy what you look for from read_report.',
  input: {
    edits: z.array(
      z.strictObject({
        find: z.string().min(1).describe('HTML that stands exactly once in the report.'),
        replace: z.string().describe('What takes its place.'),
      }),
    ),
  },
  async call(request, { reports }) {
    return `Saved as version ${(await reports.editReport(request)).number}.`;
  },
});

const replyToComment = tool({
  name: 'reply_to_comment',
  forRound:
    'Resolve a comment on your report, once you have made the edit that it calls for. Its author ' +
    'reads your reply beside the passage.',
  input: {
    card: ownCard,
    comment: z.uint32().describe('Its number, from read_report.'),
    reply: z.string().min(1).describe('One line: what you changed, or why you did not.'),
  },
  async call({ card, comment, reply }, { reportComments }) {
    await reportComments.replyToReportComment({ id: comment, reply });
    const { comments } = await reportComments.listReportComments({ card });
    const left = comments.filter(({ state }) => state === 'sent').map(({ id }) => id);
    return `Resolved. Still awaiting a reply: ${left.join(', ') || 'none'}.`;
  },
});

export const reportTools = [attachReport, readReport, editReport, replyToComment];
