import type { Card, HistoryEntry, Question, Relative } from '#contracts/board/v1/card';

/** Renders a card as Markdown for an agent. Empty parts are left out, to save tokens. */
export function cardText(card: Card, comments: HistoryEntry[]): string {
  const facts = [
    `priority: ${card.priority}`,
    card.assignee && `assignee: ${card.assignee.name}`,
    card.tags.length > 0 && `runner tags: ${card.tags.join(', ')}`,
    card.branch && `branch: ${card.branch}`,
    card.archived && 'archived',
    `version: ${card.version}`,
  ];
  return paragraphs([
    `# ${cardLine(card)}`,
    facts.filter(Boolean).join('; '),
    card.waiting && `Waiting: ${card.waiting.message}`,
    card.description,
    list('Acceptance criteria', card.criteria),
    list('Ancestors, from the root', card.ancestors.map(relativeLine)),
    list('Children', card.children.map(relativeLine)),
    list('Depends on', card.dependsOn.map(relativeLine)),
    list('Needed by', card.dependents.map(relativeLine)),
    list('Questions', card.questions.map(questionText)),
    list('Latest comments, oldest first', comments.map(commentText)),
  ]);
}

export function familyText(card: Card, siblings: Card[], children: Card[]): string {
  return paragraphs([
    `# ${cardLine(card)}`,
    card.parent === undefined && children.length === 0 && 'It has no parent and no children.',
    list('Ancestors, from the root', card.ancestors.map(relativeLine)),
    list('Siblings', siblings.map(cardLine)),
    list('Children', children.map(cardLine)),
  ]);
}

/** Renders a card's status: what it waits for, its round and its possible actions. */
export function statusText(card: Card): string {
  const { waiting, round, actions } = card;
  return paragraphs([
    cardLine(card),
    waiting ? `Waiting: ${waiting.message}` : 'It waits for nothing.',
    round && `Round ${round.number}, by ${round.agent}: ${round.phase}.`,
    actions.length > 0 && `Possible now, for whoever has the right: ${actions.join(', ')}.`,
  ]);
}

export function cardLine({ key, title, type, column, parent, dependencies, rollup }: Card): string {
  const facts = [
    `${type} in ${column}`,
    parent && `child of ${parent}`,
    dependencies.length > 0 && `depends on ${dependencies.join(', ')}`,
    rollup && `${rollup.done} of ${rollup.total} leaves done`,
  ];
  return `${key} ${title} (${facts.filter(Boolean).join('; ')})`;
}

function relativeLine({ key, title, type, column, standing }: Relative): string {
  return `${key} ${title} (${type} in ${column}; ${standing})`;
}

function questionText({ text, options, answer, answeredBy }: Question): string {
  if (answer !== undefined) return `${text}\n${answeredBy?.name} answered: ${answer}`;
  return `${text}\nNot answered yet.${options.length > 0 ? ` Options: ${options.join(' | ')}` : ''}`;
}

function commentText({ author, text }: HistoryEntry): string {
  return `${author?.name} (${author?.kind}): ${text}`;
}

/** Indents an item's further lines, so that none of them can pass for another item or a heading. */
function list(heading: string, items: string[]): string {
  if (items.length === 0) return '';
  return [`## ${heading}`, ...items.map((item) => `- ${item.replace(/\r\n?|\n/g, '\n  ')}`)].join(
    '\n',
  );
}

function paragraphs(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
