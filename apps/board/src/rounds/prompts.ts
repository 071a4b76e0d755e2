import { commitSubject, playbookOfRound, type RoundKind, type Situation } from '#workflow';
import type { ProjectEntity } from '../storage/project.entity.js';
import type { RoundEntity } from '../storage/round.entity.js';

const PLAN_PROMPT = `The card below holds a goal. Suggest the cards that would reach it.

Read the code and the cards that exist, so that you suggest nothing that is done or planned. File each
suggestion as a card of its own, with no parent: a title that says what changes, a description that can
be read by itself, and criteria. Where one needs another's code, make it depend on that one. A person
decides which of them are built. Finish with the order that you recommend.`;

const REPLY_PROMPT = `You have been called to this card. Read it and its latest comments, look at the code where that helps,
and answer with a comment.`;

const FILING_PROMPT = `A person has approved this analysis. File the cards of its plan.

Read its report with \`read_report\`, and see which cards have been filed from it already, so that you file
none twice. Give each new card no parent, a description that holds all that the report says of it,
and criteria. Where one needs another's code, make it depend on that one. Change nothing of the
design. Finish with the list of cards.`;

const RELEASE_PROMPT = `Judge the release below as a whole. This card is only one of those in it.

Approve if the evidence shows that it was delivered and is healthy. Reject if it shows harm that this
release brought, and say what you saw: the release is then rolled back and reverted, and its cards go
back to their agents with your words.`;

export function promptOf(situation: Situation, round: RoundEntity): string {
  if (situation.card.state.plan) return PLAN_PROMPT;
  if (round.cause === 'filing') return FILING_PROMPT;
  if (round.cause === 'release') return RELEASE_PROMPT;
  return playbookOfRound(situation, round)?.prompt ?? REPLY_PROMPT;
}

const REPORT_RULES = `The result of an analysis is one HTML report, which a person reads and comments on. Begin with
\`read_report\`. If there is none yet, write it and save it with \`attach_report\`: headings, short
paragraphs, tables for comparisons, inline SVG for diagrams, and nothing that runs or is remote. If
there is one, change it with \`edit_report\`, leaving alone what nobody questioned, and answer each
comment that awaits a reply with \`reply_to_comment\`. Keep your summary to a few lines.`;

/**
 * Every round on an analysis gets these rules, so that no workflow's prompts have to repeat them.
 */
export function reportRulesFor({ card }: Situation, { kind, cause }: RoundEntity): string {
  if (card.type !== 'analysis' || card.state.plan || cause === 'filing') return '';
  return kind === 'review' ? 'Judge the report, which `read_report` gives you.' : REPORT_RULES;
}

/** Whether the round must leave a report. One that only answers a comment need not. */
export function needsReport(situation: Situation, round: RoundEntity): boolean {
  return reportRulesFor(situation, round) === REPORT_RULES && !!playbookOfRound(situation, round);
}

const RULES: Record<RoundKind, (round: RoundEntity) => string> = {
  work: ({ branch }) =>
    `You are in a worktree of your own, on the branch ${branch}. Commit there as you go; your commits are pushed for you, so do not push. The files that you finish with are what is pushed: changes that you leave uncommitted are committed for you, so delete what should not land. What the set-up command left is kept out.`,
  read: () =>
    'You are in a throwaway checkout. Run what you like; nothing that you change there is kept.',
  review: () =>
    'You are in a throwaway checkout of the commit to judge. Run what you like; nothing that you change there is kept. If there is no commit, judge the summary of the last round. Judge each acceptance criterion, numbered from 1 in the order below, and give each finding its file and line where it has one. The tool `read_findings` gives the earlier verdicts.',
};

export function rulesFor({ card }: Situation, round: RoundEntity, project: ProjectEntity): string {
  const { checkCommand, messageTemplate } = project;
  const messages =
    messageTemplate && round.kind === 'work'
      ? `The project has a form for commit messages. Give yours a first line in the form of this one: ${commitSubject(messageTemplate, card)}`
      : '';
  const checks =
    checkCommand && round.kind === 'work'
      ? `Your work must pass this check, in a clean checkout: ${checkCommand}`
      : '';
  const last = round.kind === 'review' ? 'verdict' : 'finish';
  const tools = `Nobody watches you work. Use the yardmaster tools to read and change cards, and to ask a person. When you are done, call the tool \`${last}\`: without that, the round does not count.`;
  return [RULES[round.kind](round), messages, checks, tools].filter(Boolean).join('\n\n');
}
