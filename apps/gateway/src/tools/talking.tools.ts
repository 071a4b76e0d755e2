import { z } from 'zod';
import { ownCardByDefault, tool } from './tool.js';

const comment = tool({
  name: 'comment',
  description:
    'Leave a comment for the people and agents who read the card later: a decision and its ' +
    'reason, a risk, something you found. It starts nobody and expects no reply; if you need an ' +
    'answer, use ask. Do not narrate your progress, which is in your transcript already.',
  input: { text: z.string().min(1).describe('Markdown.'), card: ownCardByDefault },
  async call({ text, card }, { conversation, ownCard }) {
    await conversation.createComment({ card: card ?? ownCard, text });
    return `Commented on ${card ?? ownCard}.`;
  },
});

const ask = tool({
  name: 'ask',
  description:
    'Ask the people on your card a question that the card and the repository cannot answer, and ' +
    'on which a wrong guess would waste the work. The card waits until someone answers, which ' +
    'may take hours, so settle small matters yourself. This returns at once, without the answer: ' +
    'end your turn then, without calling finish, and you will be resumed with the answer.',
  input: {
    question: z
      .string()
      .min(1)
      .describe('Markdown. It must make sense to someone who has not followed your work.'),
    options: z
      .array(z.string().min(1))
      .optional()
      .describe('Short answers to choose from, your own choice first. Any other may be given.'),
  },
  async call({ question, options }, { conversation, ownCard }) {
    await conversation.askQuestion({ card: ownCard, text: question, options });
    return 'The question is on the card. End your turn now, without calling finish; you will be resumed with the answer.';
  },
});

export const talkingTools = [comment, ask];
