import { briefLength, columnOf, pendingCarry, pullRequestOf, statusOf } from '#workflow';
import type { HistoryEntity } from '../storage/history.entity.js';
import type { ProjectEntity } from '../storage/project.entity.js';
import type { QuestionEntity } from '../storage/question.entity.js';
import type { RelativeCard } from '../storage/relatives.js';
import type { RoundEntity } from '../storage/round.entity.js';
import type { CardSituation } from '../storage/situation-reader.js';
import { promptOf, reportRulesFor, rulesFor } from './prompts.js';

export interface BriefSources {
  project: ProjectEntity;
  situation: CardSituation;
  round: RoundEntity;
  /** The oldest first. */
  comments: HistoryEntity[];
  /** Whether older comments were left out for size. */
  moreComments: boolean;
  questions: QuestionEntity[];
}

const MOST_RELATIVES = 100;
const MOST_FAILURES = 3;

/** Everything that an agent needs for a round, as Markdown. What it must act on comes last. */
export function writeBrief(sources: BriefSources): string {
  const { situation, round, project } = sources;
  const { workflow, card } = situation;
  const agent = workflow.agents.find(({ name }) => name === round.agent);
  const prompt = promptOf(situation, round);
  const column = columnOf(workflow, pendingCarry(situation) ?? card.column);
  const parts = [
    section(`# Your role: ${round.agent}`, agent?.instructions),
    section('# Your task', prompt),
    section('# How this round works', rulesFor(situation, round, project)),
    section('# The report', reportRulesFor(situation, round)),
    `# ${card.key}: ${card.title}`,
    `Type: ${card.type}. Priority: ${card.priority}. Column: ${column.name}.`,
    card.baseBranch ? `It merges into the branch ${card.baseBranch}.` : '',
    card.description,
    section('## Acceptance criteria', list(card.criteria)),
    section('## Family', family(situation)),
    section('## Earlier rounds', earlierRounds(sources)),
    section('## Questions and answers', answers(sources)),
    ...conversation(sources),
    section('## Findings', findings(sources)),
    ...failures(sources),
    section('## Why the last round failed', failedRounds(sources)),
    section('## The release', round.cause === 'release' ? card.shipment?.evidence : ''),
    section('## Too long', tooLong(situation)),
  ];
  return `${parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n')}\n`;
}

const section = (heading: string, body?: string) => (body?.trim() ? `${heading}\n\n${body}` : '');
const list = (items: string[]) =>
  items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');

/** Quotes what others wrote, so that it cannot be mistaken for a part of the brief. */
export const quoted = (who: string, text: string) =>
  `${who}:\n\n${text.trim().replace(/^/gm, '> ')}`;

export const authorOf = ({ author }: Pick<HistoryEntity, 'author'>) =>
  `${author.name} (${author.kind})`;

function family({ workflow, family }: CardSituation): string {
  const lines = (relation: string, cards: RelativeCard[]) =>
    cards
      .slice(0, MOST_RELATIVES)
      .map(
        (card) =>
          `${relation} ${card.key} (${card.type}, ${statusOf(workflow, card)}): ${card.title}`,
      );
  return list([
    ...lines('Part of', family.ancestors),
    ...lines('Depends on', family.dependencies),
    ...lines('Child', family.children),
  ]);
}

function earlierRounds({ situation, round }: BriefSources): string {
  const latest = new Map<string, RoundEntity>();
  for (const each of situation.card.rounds) {
    const relevant = each.number < round.number && each.summary && each.verdict !== 'reject';
    // A failed round of this kind has either been resolved, or has a section of its own.
    const failed = each.phase === 'failed' && each.kind === round.kind;
    if (relevant && !failed) latest.set(`${each.agent} ${each.kind}`, each);
  }
  return [...latest.values()]
    .map(({ number, agent, kind, phase, summary }) =>
      quoted(`Round ${number}, ${agent} (${kind}, ${phase})`, summary),
    )
    .join('\n\n');
}

/** The failed rounds of this kind since one last finished. Work is shared; each reviewer has its own. */
function unresolvedFailures({ situation, round }: BriefSources): RoundEntity[] {
  const earlier = situation.card.rounds.filter(
    ({ number, kind, agent }) =>
      number < round.number && kind === round.kind && (kind !== 'review' || agent === round.agent),
  );
  return earlier
    .slice(earlier.findLastIndex(({ phase }) => phase === 'finished') + 1)
    .filter(({ phase, summary }) => phase === 'failed' && summary.trim());
}

function failedRounds(sources: BriefSources): string {
  const failed = unresolvedFailures(sources);
  const distinct = failed.filter(
    (each) => failed.findLast(({ summary }) => summary === each.summary) === each,
  );
  if (distinct.length === 0) return '';
  return [
    'If the cause lies in the work, mend that first, or this round will fail in the same way.',
    ...distinct
      .slice(-MOST_FAILURES)
      .map(({ number, agent, summary }) => quoted(`Round ${number}, ${agent}, failed`, summary)),
  ].join('\n\n');
}

function answers({ questions }: BriefSources): string {
  // An action that was allowed has been taken, unless the round had to end before the answer came.
  return questions
    .filter(({ allowed }, index) => !allowed || index === questions.length - 1)
    .flatMap(({ author, text, answer, answeredBy }) => [
      quoted(`${author.name} asked`, text),
      answer === null ? 'Not answered yet.' : quoted(`${answeredBy?.name} answered`, answer),
    ])
    .join('\n\n');
}

function conversation({ situation, round, comments, moreComments }: BriefSources): string[] {
  const since = situation.card.rounds.findLast(
    ({ number, agent, startedAt }) => number < round.number && agent === round.agent && startedAt,
  )?.startedAt;
  const isNew = ({ time, author }: HistoryEntity) =>
    !!since && time > since && author.kind !== 'agent';
  const write = (entries: HistoryEntity[]) =>
    entries.map((entry) => quoted(authorOf(entry), entry.text)).join('\n\n');
  const cut = moreComments ? "Some older ones are left out, agents' before people's.\n\n" : '';
  return [
    section('## Comments', cut + write(comments.filter((entry) => !isNew(entry)))),
    section('## New comments since your last round', write(comments.filter(isNew))),
  ];
}

/** The rejections of the latest review that rejected, which both the author and the reviewers need. */
function findings({ situation: { card } }: BriefSources): string {
  const latest = card.rounds.findLast(({ verdict }) => verdict === 'reject');
  const outdated = card.rounds.some(
    ({ agent, verdict, number }) =>
      verdict === 'approve' && agent === latest?.agent && number > latest.number,
  );
  return card.rounds
    .filter(({ verdict, visit }) => !outdated && verdict === 'reject' && visit === latest?.visit)
    .map(({ agent, summary, commit }) =>
      quoted(`${agent} rejected ${commit?.slice(0, 12) ?? 'the work'}`, summary),
    )
    .join('\n\n');
}

function failures({ situation, round }: BriefSources): string[] {
  const { pullRequest } = situation.card;
  if (round.kind !== 'work' || !pullRequest || !pullRequestOf(situation)) return [];
  const failed = pullRequest.checks
    .filter(({ state }) => state === 'failed')
    .map(({ name, outputTail }) =>
      quoted(`The end of the output of ${name}`, outputTail || '(none)'),
    );
  const inBase =
    pullRequest.baseCheck?.state === 'failed'
      ? ` The check fails on ${pullRequest.baseBranch} too, so the cause may be older than this card.`
      : '';
  const mend = `Find the cause and mend it, without weakening the check.${inBase}`;
  const resolve = `Run \`git merge origin/${pullRequest.baseBranch}\`, resolve these files so that both changes keep working, and commit.`;
  return [
    failed.length > 0 ? section('## Failing checks', [mend, ...failed].join('\n\n')) : '',
    pullRequest.conflicts.length > 0
      ? section('## Conflicts', `${resolve}\n\n${list(pullRequest.conflicts)}`)
      : '',
  ];
}

function tooLong({ workflow, card }: CardSituation): string {
  if (!card.state.sentBack) return '';
  const limit = Math.min(...workflow.playbooks.flatMap(({ briefLimit }) => briefLimit ?? []));
  return `This card was sent back: its description and criteria have ${briefLength(card)} characters, and one round of work takes ${limit}. Shorten them below that, or split the card by filing children.`;
}
