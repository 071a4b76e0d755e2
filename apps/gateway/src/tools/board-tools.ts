import { z } from 'zod';
import { allPages } from '#paging';
import { cardLine, statusText } from './card-text.js';
import { ownCard as card, ownProject, tool } from './tool.js';

const CARDS_PER_COLUMN = 20;

const listProjects = tool({
  name: 'list_projects',
  forKey: 'List the projects that your key reaches, each with its key and name. Start here.',
  readOnly: true,
  input: {},
  async call(_, { projects }) {
    const all = await allPages('projects', (page) => projects.listProjects(page));
    return all.map(({ key, name }) => `${key} ${name}`).join('\n') || 'There are no projects.';
  },
});

const readBoard = tool({
  name: 'read_board',
  forKey:
    "Read a project's board: its columns in order, by the slugs that move_card takes, each with " +
    `its first ${CARDS_PER_COLUMN} cards and what they wait for. list_cards has the rest.`,
  readOnly: true,
  input: { project: ownProject },
  async call({ project }, { cards }) {
    const board = await cards.getBoard({ project, pageSize: CARDS_PER_COLUMN });
    const columns = board.columns.map(({ slug, agents, cardCount, cards }) => {
      const heading = `## ${slug} (cards: ${cardCount}; worked by ${agents.join(', ') || 'people'})`;
      const lines = cards.map((each) => `- ${cardLine(each)} ${each.waiting?.message ?? ''}`);
      return [heading, ...lines.map((line) => line.trimEnd())].join('\n');
    });
    const rounds = `Rounds: ${board.runningRounds} running, ${board.queuedRounds} queued.`;
    return [rounds, ...columns].join('\n\n');
  },
});

const explainCard = tool({
  name: 'explain_card',
  forKey: 'Say why a card is not moving and who or what clears that, or which agent is at work.',
  readOnly: true,
  input: { card },
  call: async (request, { cards }) => statusText(await cards.getCard(request)),
});

const moveCard = tool({
  name: 'move_card',
  forKey:
    "Move a card to a column, which may start that column's agent. The workflow's gates hold: " +
    'a refusal says what is in the way.',
  input: { card, column: z.string().min(1).describe('Its slug, from read_board.') },
  call: async (request, { cards }) => statusText(await cards.moveCard(request)),
});

const runCard = tool({
  name: 'run_card',
  forKey:
    "Start an agent on a card, or let a stopped card go on. This spends the team's money, and " +
    'takes a key that may start work. It returns at once; explain_card says how the work stands.',
  input: { card },
  call: async (request, { work }) => statusText(await work.runCard(request)),
});

const stopCard = tool({
  name: 'stop_card',
  forKey: "End a card's running rounds, or take it out of the queue. Its work is kept.",
  input: { card },
  call: async (request, { work }) => statusText(await work.stopCard(request)),
});

const answer = tool({
  name: 'answer',
  forKey:
    "Answer the oldest open question on a card, which read_card shows, so that the card's agent " +
    'goes on. The first answer is final. Only a person can allow an action that an agent asks for.',
  input: { card, answer: z.string().min(1).describe('Markdown, or one of the options.') },
  async call(request, { conversation }) {
    const { text } = await conversation.answerQuestion(request);
    return `Answered on ${request.card}: ${text}`;
  },
});

export const boardTools = [
  listProjects,
  readBoard,
  explainCard,
  moveCard,
  runCard,
  stopCard,
  answer,
];
