import pRetry from 'p-retry';
import { z } from 'zod';
import { Refusal } from '#refusal';
import { cardLine } from './card-text.js';
import { cardKey, ownCardByDefault, ownProject, tool } from './tool.js';

const EDIT_SCOPE = 'You may change your own card, its descendants and the cards that you filed.';

const title = z.string().min(1).describe('One line that says what is to be done.');
const description = z
  .string()
  .describe('Markdown, complete enough for an agent that has read nothing else.');
const type = z.enum(['epic', 'story', 'task', 'bug', 'chore', 'analysis']);
const priority = z.enum(['urgent', 'high', 'normal', 'low']);
const agent = z
  .string()
  .min(1)
  .describe("Assigns the card to this agent of the project's workflow.");
const criteria = z
  .array(z.string().min(1))
  .describe('Acceptance criteria: each one statement that a reviewer can find true or false.');
const version = z
  .int()
  .min(0)
  .max(2 ** 32 - 1)
  .optional()
  .describe('The version that read_card showed. If the card has changed since, this is refused.');

const setCriteria = tool({
  name: 'set_criteria',
  offeredIn: (kind) => kind !== 'review',
  forRound:
    "Set a card's acceptance criteria, by which its work is reviewed. The list replaces the " +
    `present one, so include those that should stay. ${EDIT_SCOPE}`,
  forKey: "Replace a card's acceptance criteria, by which its work is reviewed.",
  input: { criteria, card: ownCardByDefault, version },
  async call({ criteria, card, version }, { cards }) {
    const edit = { fields: { criteria }, updateMask: ['criteria'], version };
    const updated = await cards.updateCard({ card, ...edit });
    return `${updated.key} now has ${updated.criteria.length} criteria (version ${updated.version}).`;
  },
});

const updateCard = tool({
  name: 'update_card',
  offeredIn: (kind) => kind !== 'review',
  forRound:
    "Change a card's title, description, type, priority or agent. What you leave out stays as it " +
    'is; a description replaces the whole of the old one, so keep what people wrote there. ' +
    `This does not move the card: the board does that when you finish. ${EDIT_SCOPE}`,
  forKey:
    "Change a card's title, description, type, priority or agent. What you leave out stays as it " +
    'is; a description replaces the whole of the old one.',
  input: {
    card: ownCardByDefault,
    title: title.optional(),
    description: description.optional(),
    type: type.optional(),
    priority: priority.optional(),
    agent: agent.optional(),
    version,
  },
  async call({ card, version, agent, ...rest }, { cards }) {
    const fields = { ...rest, ...(agent && { assignee: { agent } }) };
    const updateMask = Object.keys(fields);
    if (updateMask.length === 0)
      throw nothingToChange('title, description, type, priority or agent');
    const updated = await cards.updateCard({ card, fields, updateMask, version });
    return `Updated ${cardLine(updated)} to version ${updated.version}.`;
  },
});

const fileCard = tool({
  name: 'file_card',
  forRound:
    'File a new card: a part of your card when you break it down, or work that you noticed and ' +
    'that does not belong in your change. It is born where the workflow puts cards from agents. ' +
    'Returns its key, so file the cards that others depend on first.',
  forKey:
    'Create a card, and return its key. Unless you name a column, it waits for a person in the inbox. ' +
    'Search with list_cards first.',
  input: {
    project: ownProject,
    title,
    description: description.optional(),
    type: type
      .default('story')
      .describe(
        'epic: several stories; story: a feature; task: a part of a story; bug: a fix; ' +
          'chore: upkeep; analysis: a report, with no code.',
      ),
    parent: cardKey
      .optional()
      .describe('The card that this is a part of. A parent waits for its open children.'),
    dependencies: z
      .array(cardKey)
      .optional()
      .describe('Cards that must be done before this starts.'),
    criteria: criteria.optional(),
    priority: priority.optional(),
    agent: agent.optional(),
    column: z.string().optional().describe('A slug from read_board, if your key may start work.'),
  },
  keysOnly: ['column'],
  async call({ agent, ...fields }, { cards }) {
    const assignee = agent ? { agent } : undefined;
    return `Filed ${cardLine(await cards.createCard({ ...fields, assignee }))}.`;
  },
});

const linkCards = tool({
  name: 'link_cards',
  forRound:
    "Set or clear a card's parent, and add or remove the cards that it depends on. Links that " +
    `you do not name stay as they are. Children inherit dependencies; cycles are refused. ${EDIT_SCOPE}`,
  forKey: "Set or clear a card's parent, and add or remove the cards that it depends on.",
  input: {
    card: ownCardByDefault,
    parent: cardKey.nullable().optional().describe('The new parent, or null for none.'),
    add_dependencies: z.array(cardKey).default([]).describe('Cards that must be done first.'),
    remove_dependencies: z.array(cardKey).default([]).describe('Cards no longer to wait for.'),
  },
  async call({ card, parent, add_dependencies, remove_dependencies }, { cards }) {
    const added = add_dependencies.map((key) => key.toUpperCase());
    const removed = new Set(remove_dependencies.map((key) => key.toUpperCase()));
    const updateMask = [
      ...(parent === undefined ? [] : ['parent']),
      ...(added.length + removed.size === 0 ? [] : ['dependencies']),
    ];
    if (updateMask.length === 0)
      throw nothingToChange('parent, add_dependencies or remove_dependencies');

    // Optimistic locking: the board takes the whole list, so rebuild it after a concurrent edit.
    const link = async () => {
      const { dependencies: present, version } = await cards.getCard({ card });
      const dependencies = [...new Set([...present, ...added])].filter((key) => !removed.has(key));
      const fields = { parent: parent ?? undefined, dependencies };
      return cards.updateCard({ card, fields, updateMask, version });
    };
    const linked = await pRetry(link, {
      retries: 5,
      minTimeout: 10,
      randomize: true,
      shouldRetry: ({ error }) => error instanceof Refusal && error.code === 'ABORTED',
    });
    return `Linked ${cardLine(linked)}.`;
  },
});

export const editingTools = [setCriteria, updateCard, fileCard, linkCards];

function nothingToChange(choices: string): Refusal {
  const sentence = `There is nothing to change; give ${choices}.`;
  return new Refusal('INVALID_ARGUMENT', 'ARGUMENTS', sentence);
}
