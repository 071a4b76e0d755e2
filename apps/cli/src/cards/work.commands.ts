import type { Command } from 'commander';
import type { HistoryEntry } from '#contracts/board/v1/card';
import {
  CardServiceDefinition,
  ConversationServiceDefinition,
  WorkServiceDefinition,
} from '#contracts/board/v1/card_service';
import { client } from '../api/client.js';
import { confirming, YES } from '../input/confirmation.js';
import { print } from '../terminal/output.js';
import { cardSummary } from './card.view.js';

const WHICH = ['--question <id>', 'which one (default: the oldest that is open)'] as const;
const COMMIT = ['--commit <sha>', 'refuse unless this is still the judged commit'] as const;

type Which = { question?: string };

const work = () => client(WorkServiceDefinition);
const conversation = () => client(ConversationServiceDefinition);

export function addWorkCommands(group: Command): void {
  group
    .command('run <card>')
    .description('start the work, or let a stopped or parked card go on')
    .action(async (card: string) => print(await work().runCard({ card }), cardSummary));

  group
    .command('stop <card>')
    .description("end the card's rounds, or take it out of the queue")
    .action(async (card: string) => print(await work().stopCard({ card }), cardSummary));

  group
    .command('recheck <card>')
    .description("run the card's checks again, without a round")
    .action(async (card: string) => print(await work().recheckCard({ card }), cardSummary));

  group
    .command('park <card> [reason]')
    .description('hold a card until a person moves or runs it')
    .action(async (card: string, reason?: string) => {
      print(await work().parkCard({ card, reason }), cardSummary);
    });

  group
    .command('comment <card> <text>')
    .description('comment; if an agent holds the card, it gets the comment')
    .option('--note', 'only note it, and start nothing')
    .action(async (card: string, text: string, { note }: { note?: boolean }) => {
      const entry = await conversation().createComment({ card, text, note });
      print(entry, () => commentResult(card, entry));
    });

  group
    .command('answer <card> <text>')
    .description("answer an agent's question")
    .option(...WHICH)
    .action(async (card: string, answer: string, { question }: Which) => {
      const answered = await conversation().answerQuestion({ card, question, answer });
      print(answered, ({ text }) => `Answered: ${text}`);
    });

  group
    .command('allow <card>')
    .description('let the agent take the action that it has asked about')
    .option(...WHICH)
    .action(async (card: string, { question }: Which) => {
      const decided = await conversation().answerQuestion({ card, question, allow: true });
      print(decided, ({ text }) => `Allowed: ${text}`);
    });

  group
    .command('deny <card> [reason]')
    .description('refuse that action; the agent is told the reason')
    .option(...WHICH)
    .action(async (card: string, answer: string | undefined, { question }: Which) => {
      const request = { card, question, answer, allow: false };
      print(await conversation().answerQuestion(request), ({ text }) => `Denied: ${text}`);
    });

  group
    .command('feedback <card> <text>')
    .description('reopen finished work under a fresh pull request')
    .action(async (card: string, text: string) => {
      print(await work().sendFeedback({ card, text }), cardSummary);
    });

  group
    .command('merge <card>')
    .description("approve the card's work and put it in the merge train")
    .option(...COMMIT)
    .option(...YES)
    .action(async (card: string, options: { commit?: string; yes?: boolean }) => {
      const merge = (confirmed: boolean) => work().mergeCard({ card, ...options, confirmed });
      print(await confirming(options, merge), cardSummary);
    });

  group
    .command('accept <card>')
    .description('complete a card, or take a suggestion out of the inbox')
    .option('--merge', 'merge its open pull request first')
    .option('--no-merge', 'leave its open pull request unmerged')
    .option(...COMMIT)
    .option(...YES)
    .action(async (card: string, options: { merge?: boolean; commit?: string; yes?: boolean }) => {
      const { actions } = await client(CardServiceDefinition).getCard({ card });
      const accepted = actions.includes('accept_suggestion')
        ? work().acceptSuggestion({ card })
        : confirming(options, (confirmed) => work().acceptCard({ card, ...options, confirmed }));
      print(await accepted, cardSummary);
    });
}

function commentResult(card: string, { kind, effect }: HistoryEntry): string {
  const { message, action } = effect ?? {};
  const command = action === 'run' ? `run ${card}` : `${action?.replace('_', '-')} ${card} TEXT`;
  const remedy = action && `To reach an agent: yardmaster card ${command}`;
  return [`Added the ${kind} to ${card}.`, message, remedy].filter(Boolean).join('\n');
}
