import { z } from 'zod';
import { projectOfCard } from '#names';
import { allPages } from '#paging';
import { cardLine, cardText, familyText } from './card-text.js';
import type { ToolClients } from './tool-clients.js';
import { ownCardByDefault, ownProject, tool } from './tool.js';

const readCard = tool({
  name: 'read_card',
  forRound:
    'Read a card as it is now: its description, acceptance criteria, parents, children, ' +
    'dependencies, questions with their answers, and latest comments. Your brief already holds ' +
    'your own card, so use this to see what has changed since, or to read another card of the ' +
    'project, such as the parent or a dependency.',
  forKey:
    'Read a card: what it waits for, its description, acceptance criteria, family, dependencies, ' +
    'questions with their answers, and latest comments.',
  readOnly: true,
  input: {
    card: ownCardByDefault,
    comments: z.int().min(0).max(100).default(10).describe('How many of the latest comments.'),
  },
  async call({ card, comments }, clients) {
    const found = await clients.cards.getCard({ card });
    return cardText(found, comments > 0 ? await latestComments(clients, found.key, comments) : []);
  },
});

const readFamily = tool({
  name: 'read_family',
  forRound:
    "List a card's ancestors, siblings and children, one line each, with their columns and what " +
    "they depend on. Use it to learn where your work ends and a sibling's begins, and before " +
    'filing children, to see which exist already.',
  forKey: "List a card's ancestors, siblings and children, one line each.",
  readOnly: true,
  input: { card: ownCardByDefault },
  async call({ card }, clients) {
    const found = await clients.cards.getCard({ card });
    const [parentsChildren, children] = await Promise.all([
      found.parent === undefined ? [] : childrenOf(clients, found.parent),
      childrenOf(clients, found.key),
    ]);
    const siblings = parentsChildren.filter(({ key }) => key !== found.key);
    return familyText(found, siblings, children);
  },
});

const listCards = tool({
  name: 'list_cards',
  forRound:
    "List or search the project's cards, one line each, in the order of the board. Search before " +
    'you file a card, so that you do not file one that exists.',
  forKey: "List or search a project's cards, one line each, in the order of the board.",
  readOnly: true,
  input: {
    project: ownProject,
    query: z.string().optional().describe('Words of a title or a description, or a key.'),
    column: z
      .string()
      .optional()
      .describe("Only this column, by its slug as a card's line shows it."),
    archived: z.boolean().optional().describe('Search the archive instead of the board.'),
    page_token: z.string().optional().describe('From the end of the previous result, to go on.'),
  },
  async call({ page_token: pageToken, ...filter }, { cards }) {
    const page = await cards.listCards({ ...filter, pageToken, pageSize: 50 });
    const lines = page.cards.map(cardLine);
    if (page.nextPageToken)
      lines.push(`There are more: repeat with page_token "${page.nextPageToken}".`);
    return lines.join('\n') || 'No card matches.';
  },
});

export const readingTools = [readCard, readFamily, listCards];

async function latestComments({ conversation }: ToolClients, card: string, count: number) {
  const { entries } = await conversation.listHistory({
    card,
    kinds: ['comment', 'note'],
    newestFirst: true,
    pageSize: count,
  });
  return entries.reverse();
}

function childrenOf({ cards }: ToolClients, parent: string) {
  const project = projectOfCard(parent);
  return allPages('cards', (page) => cards.listCards({ project, parent, ...page }));
}
