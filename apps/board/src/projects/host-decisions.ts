import { AnswerQuestionRequest } from '#contracts/board/v1/card_service';
import {
  decisionOn,
  type HostSettings,
  hostLabel,
  type RefusedHost,
  undecidedHosts,
} from '#job-environment';
import { afterHostNews, afterHostsDecided, isLive, listOf } from '#workflow';
import { answerQuestion } from '../conversation/questions.js';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import type { LockedCard } from '../reconcile/locked-card.js';
import type { Principal } from '../reconcile/principal.js';
import { OPEN, QuestionEntity } from '../storage/question.entity.js';
import type { RoundEntity } from '../storage/round.entity.js';

/** The cards on which an agent is at work, or which a refused host may be holding up. */
const CARDS_CONCERNED = `
  SELECT key FROM cards JOIN rounds ON card = key
   WHERE rounds.project = $1 AND refused_hosts <> '[]' AND NOT archived
     AND (NOT settled OR open_questions > 0 OR course ? 'intervention' OR waiting_reason IN ('loop', 'retry'))
   GROUP BY key ORDER BY queue_order`;

/** What an owner's change has decided of some hosts that were undecided before it. */
interface News {
  text: string;
  /** Another try may end differently: a host is allowed, or none is left to decide. */
  unblocks: boolean;
}

/** Tells the agents that were refused a host what an owner has decided, and lets their cards go on. */
export async function applyHostDecisions(
  board: BoardTransaction,
  owner: Principal,
  before: HostSettings,
): Promise<void> {
  const { tx, project } = board;
  const newsOf = (hosts: RefusedHost[]) =>
    describe(undecidedHosts(hosts, before), project.environment);
  for (const { key } of await tx.query<{ key: string }[]>(CARDS_CONCERNED, [project.key])) {
    const locked = await board.load(key);
    const refused = hostsOf(locked.card.rounds);
    const questions = await tx.findBy(QuestionEntity, { card: key, kind: 'question', ...OPEN });
    const answers = questions.flatMap(({ id, text, author }) => {
      const news = newsOf(refused.filter((host) => mentions(text, host)));
      return author.kind === 'agent' && news?.unblocks ? [{ question: id, answer: news.text }] : [];
    });
    applyToRounds(locked, owner, newsOf, { answered: answers.length > 0 });
    await board.reconcile(locked);
    for (const answer of answers) {
      await answerQuestion(board, owner, AnswerQuestionRequest.create({ card: key, ...answer }));
    }
  }
}

const hostsOf = (rounds: RoundEntity[]) => rounds.flatMap(({ refusedHosts }) => refusedHosts);

function applyToRounds(
  locked: LockedCard,
  { author }: Principal,
  newsOf: (hosts: RefusedHost[]) => News | undefined,
  { answered }: { answered: boolean },
): void {
  const { card, situation } = locked;
  const latest = [...new Map(card.rounds.map((round) => [round.agent, round])).values()];
  const unfinished = latest.filter(({ phase }) => phase !== 'finished');
  const news = newsOf(hostsOf(unfinished));
  if (!news) return;
  if (news.unblocks) card.state = afterHostsDecided(situation);
  if (answered) return;
  // A shell command reads no messages, and finds the host open at its next try.
  const listens = unfinished.some((round) => isLive(round) && round.program !== 'command');
  const message = listens ? locked.setState(afterHostNews(situation)) : null;
  locked.record(author, 'action', news.text, { message });
}

function describe(hosts: RefusedHost[], now: HostSettings): News | undefined {
  const [allowed = [], denied = []] = ['allowed', 'denied'].map((decision) =>
    hosts.filter((host) => decisionOn(host, now) === decision).map(hostLabel),
  );
  const sentences = [
    allowed.length > 0 && `Allowed ${listOf(allowed)}, which jobs can now reach.`,
    denied.length > 0 && `Chose to keep refusing ${listOf(denied)}.`,
  ].filter(Boolean);
  if (sentences.length === 0) return undefined;
  return {
    text: sentences.join(' '),
    unblocks: allowed.length > 0 || denied.length === hosts.length,
  };
}

/** Whether a question names the host as a word of its own, with or without its port. */
function mentions(question: string, { entry, name }: RefusedHost): boolean {
  const words = question.toLowerCase().match(/\[[\da-f:]+\]|[\w-]+(\.[\w-]+)*/g) ?? [];
  return words.some((word) => word === name || word === entry.replace(/:\d+$/, ''));
}
