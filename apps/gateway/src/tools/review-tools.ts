import { z } from 'zod';
import type { Verdict } from '#contracts/review/v1/verdict';
import { ownCardByDefault, tool } from './tool.js';

const finding = z.strictObject({
  severity: z.enum(['blocking', 'nit']).describe('Blocking if the work must not merge with it.'),
  text: z.string().min(1).describe('What goes wrong, and what would mend it. Markdown.'),
  file: z.string().min(1).optional().describe("A path from the repository's root."),
  line: z.int32().min(1).optional().describe('In that file, as it is at this commit.'),
});

const criterion = z.strictObject({
  number: z.int32().min(1).describe("Its place among the card's acceptance criteria, from 1."),
  met: z.boolean(),
  reason: z.string().min(1).describe('How you know: what you ran or read, and what you saw.'),
});

const verdict = tool({
  name: 'verdict',
  forRound:
    'Give your verdict on the commit that you were given, which ends your round. Call it last. ' +
    "Judge every one of the card's acceptance criteria. Reject if a finding is blocking or a " +
    'criterion is not met, and otherwise approve. People see each finding on its line of the ' +
    'diff, and the author gets them all. If the verdict is refused, correct it and call again.',
  offeredIn: (kind) => kind === 'review',
  repeatable: true,
  input: {
    decision: z.enum(['approve', 'reject']),
    summary: z.string().min(1).describe('A few sentences, not repeating the findings. Markdown.'),
    findings: z.array(finding).default([]),
    criteria: z.array(criterion).default([]),
  },
  async call(given, { verdicts }) {
    const { digest } = await verdicts.submitVerdict(given);
    return { rejected: given.decision === 'reject', summary: digest };
  },
});

const readFindings = tool({
  name: 'read_findings',
  forRound:
    "Read every reviewer's verdict on a card, the latest first, with all its findings and its " +
    'judgement on each criterion. Your brief holds only the latest ones: use this to see whether ' +
    "earlier findings were mended. People's line comments are among the card's comments.",
  offeredIn: (kind) => kind !== 'read',
  forKey: "Read every reviewer's verdict on a card, the latest first, with all its findings.",
  readOnly: true,
  input: { card: ownCardByDefault },
  async call({ card }, { verdicts }) {
    const evidence = await verdicts.getEvidence({ card });
    return evidence.verdicts.map(verdictText).join('\n\n') || 'No reviewer has judged this card.';
  },
});

export const reviewTools = [verdict, readFindings];

function verdictText(verdict: Verdict): string {
  const { roundNumber, agent, decision, commit, outdated, overturnedBy } = verdict;
  const marks = [outdated && ' (older work)', overturnedBy && ` (overturned by ${overturnedBy})`];
  const did = decision === 'approve' ? 'approved' : 'rejected';
  const items = [
    ...verdict.findings.map(({ severity, file, line, text }) => {
      return `${severity}${file ? `, ${file}` : ''}${line ? `:${line}` : ''}: ${text}`;
    }),
    ...verdict.criteria.map(({ met, criterion, reason }) => {
      return `${met ? 'met' : 'not met'}, "${criterion}": ${reason}`;
    }),
  ];
  return [
    `## Round ${roundNumber}: ${agent} ${did} ${commit?.slice(0, 12) ?? 'the work'}${marks.filter(Boolean).join('')}`,
    verdict.summary.replace(/^/gm, '> '),
    ...items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`),
  ].join('\n');
}
