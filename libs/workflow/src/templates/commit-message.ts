import {
  fill,
  type TemplateFields,
  placeholdersIn,
  spellingProblem,
  valuesFor,
} from './placeholders.js';

export const DEFAULT_MESSAGE_TEMPLATE = '{key}: {title}';

export const MESSAGE_PLACEHOLDERS = [
  'key',
  'id',
  'number',
  'title',
  'lower_title',
  'slug',
  'type',
  'commit_type',
  'tracker',
];

const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** The first line of the messages that Yardmaster writes. An empty template is the default. */
export function commitSubject(template: string, card: TemplateFields): string {
  const used = template || DEFAULT_MESSAGE_TEMPLATE;
  const values = valuesFor(used, card);
  // The card's key replaces an empty placeholder, which could otherwise give "feat(): ".
  const { tracker, slug } = values;
  return oneLine(fill(used, { ...values, tracker: tracker || card.key, slug: slug || card.key }));
}

/** The lines that credit whoever set the card's work going. */
export function commitTrailers(requestedBy: string | null): string[] {
  const name = oneLine(requestedBy ?? '');
  return name ? [`Requested-by: ${name}`] : [];
}

export function messageTemplateProblem(template: string): string | undefined {
  if (!template) return undefined;
  const misspelt = spellingProblem(template, 'message', MESSAGE_PLACEHOLDERS);
  if (misspelt || placeholdersIn(template).length > 0) return misspelt;
  return `A message template without a placeholder would give every card the same message; try ${DEFAULT_MESSAGE_TEMPLATE}.`;
}
