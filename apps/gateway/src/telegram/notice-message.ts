import type { Need, Question } from '#contracts/board/v1/card';
import type { Notice } from './notice.service.js';

// With a link and a closing line, these stay within the 4096 characters that Telegram takes.
const LONGEST_TITLE = 200;
const LONGEST_BODY = 3000;
const LONGEST_LABEL = 60;
const MOST_OPTIONS = 10;

const ACTIONS = new Map([
  ['run', 'Run'],
  ['stop', 'Stop'],
  ['merge', 'Merge'],
  ['accept_suggestion', 'Accept'],
]);

interface Choice {
  /** An action, "allow", "deny", or the number of a suggested answer. */
  name: string;
  label: string;
}

/** The text is sent with no parse mode, so nothing from a card or an agent is read as markup. */
export function textOf({ need, gone }: Notice, origin: string): string {
  const { project, card, title, question, message } = need;
  return [
    `${card}: ${clip(title, LONGEST_TITLE)}`,
    question ? questionText(question) : clip(message, LONGEST_BODY),
    gone ? 'This no longer needs you.' : hintOf(question),
    `${origin}/projects/${project}/cards/${card}`,
  ].join('\n\n');
}

/** A button's data holds 64 bytes, so it only names the notice, which has the rest. */
export function buttonsOf({ id, need, gone }: Notice) {
  const choices = gone ? [] : choicesOf(need);
  return choices.map(({ name, label }) => [{ text: label, callback_data: `${id}:${name}` }]);
}

export function choicesOf({ question, actions, commit }: Need): Choice[] {
  const pressable = actions.flatMap((name) => {
    const label = ACTIONS.get(name);
    if (name !== 'merge') return label ? { name, label } : [];
    return commit ? { name, label: `${label} ${commit.slice(0, 7)}` } : [];
  });
  return [...(question ? answersTo(question) : []), ...pressable];
}

/** Cuts by UTF-16 units, the stricter way to count, and never through a character. */
export function clip(text: string, longest: number): string {
  if (text.length <= longest) return text;
  return `${text.slice(0, longest - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

function answersTo(question: Question): Choice[] {
  if (question.kind !== 'approval') {
    const options = question.options.slice(0, MOST_OPTIONS);
    return options.map((text, index) => ({ name: `${index}`, label: clip(text, LONGEST_LABEL) }));
  }
  const deny = { name: 'deny', label: 'Deny' };
  return isWhole(question) ? [{ name: 'allow', label: 'Allow' }, deny] : [deny];
}

/** Nobody may allow an action that is shown truncated. The board truncates by bytes. */
const isWhole = ({ text }: Question) => Buffer.byteLength(text) <= LONGEST_BODY;

function questionText({ author, kind, text }: Question): string {
  const asker = clip(author?.name || 'An agent', LONGEST_LABEL);
  const verb = kind === 'approval' ? 'wants to do this' : 'asks';
  return `${asker} ${verb}:\n${clip(text, LONGEST_BODY)}`;
}

function hintOf(question?: Question): string {
  if (!question) return 'Reply to this message to comment.';
  if (!isWhole(question)) return 'This is too long to show whole; read it on the card.';
  return `Reply to this message to ${question.kind === 'approval' ? 'comment' : 'answer'}.`;
}
