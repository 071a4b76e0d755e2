import { z } from 'zod';
import { ownCard, ownCardByDefault, tool } from './tool.js';

const comment = tool({
  name: 'comment',
  forRound:
    'Leave a comment for the people and agents who read the card later: a decision and its ' +
    'reason, a risk, something you found. It starts nobody and expects no reply; if you need an ' +
    'answer, use ask. Do not narrate your progress, which is in your transcript already.',
  forKey: 'Comment on a card. If an agent holds the card, it gets the comment; the result says.',
  input: { text: z.string().min(1).describe('Markdown.'), card: ownCardByDefault },
  async call({ text, card }, { conversation }) {
    const { effect } = await conversation.createComment({ card, text });
    return `Commented on ${card}. ${effect?.message ?? ''}`.trim();
  },
});

const ask = tool({
  name: 'ask',
  forRound:
    'Ask the people on your card a question that the card and the repository cannot answer, and ' +
    'on which a wrong guess would waste the work. The card waits until someone answers, which ' +
    'may take hours, so settle small matters yourself. This returns at once, without the answer: ' +
    'end your turn then, without calling finish, and you will be resumed with the answer.',
  input: {
    card: ownCard,
    question: z
      .string()
      .min(1)
      .describe('Markdown. It must make sense to someone who has not followed your work.'),
    options: z
      .array(z.string().min(1))
      .optional()
      .describe('Short answers to choose from, your own choice first. Any other may be given.'),
  },
  async call({ card, question, options }, { conversation }) {
    await conversation.askQuestion({ card, text: question, options });
    return 'The question is on the card. End your turn now, without calling finish; you will be resumed with the answer.';
  },
});

export const conversationTools = [comment, ask];
