import slugify from '@sindresorhus/slugify';
import type { Card } from '../model/card.js';
import type { CardType } from '../model/workflow.js';

/** The fields of a card that a template can show. */
export type TemplateFields = Pick<Card, 'key' | 'title' | 'type' | 'description'>;

export const PLACEHOLDER = /\{([^{}]*)\}/g;

const LONGEST_TEMPLATE = 200;
const LONGEST_SLUG = 40;

const COMMIT_TYPES: Partial<Record<CardType, string>> = {
  bug: 'fix',
  chore: 'chore',
  analysis: 'docs',
};
const TYPED_TITLE = /^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test): +(?=\S)/i;

const TRACKER_KEY = /(?<![\w-])([A-Z][A-Z\d]{1,9})-\d{1,9}(?!\w|[-.]\d)/g;
/** Standards whose names look like a tracker's keys, as UTF-8 does. */
const STANDARDS = 'AES CRC CWE ECMA GPT HTTP IEEE ISO PEP RFC RSA SHA TLS UCS UTC UTF'.split(' ');

/** The first key such as PROJ-123 in the title, else in the description, that is not a card's. */
function trackerKeyOf({ key, title, description }: TemplateFields): string | undefined {
  const others = [...STANDARDS, key.split('-')[0]];
  for (const [found, prefix] of `${title}\n${description}`.matchAll(TRACKER_KEY)) {
    if (!others.includes(prefix)) return found;
  }
  return undefined;
}

function withoutTrackerKey(title: string, tracker: string): string {
  const key = `[[(]?${tracker}[\\])]?`;
  return title.replace(new RegExp(`^${key}[: -]+|[, -]+${key}$`), '') || title;
}

function slugOf(title: string): string {
  const words = slugify(title, { decamelize: false }).slice(0, LONGEST_SLUG + 1);
  return words.length > LONGEST_SLUG ? words.replace(/-[^-]*$/, '') : words;
}

/** What each placeholder stands for. The title leaves out what the template says elsewhere. */
export function valuesFor(template: string, card: TemplateFields): Record<string, string> {
  const { key, type } = card;
  const tracker = template.includes('{tracker}') ? trackerKeyOf(card) : undefined;
  const untracked = tracker ? withoutTrackerKey(card.title, tracker) : card.title;
  const typed = template.includes('{commit_type}') ? TYPED_TITLE.exec(untracked) : null;
  const title = untracked.slice(typed?.[0].length);
  return {
    key,
    id: key.replace('-', '').toLowerCase(),
    number: key.replace(/^.*-/, ''),
    type,
    commit_type: typed?.[1]?.toLowerCase() ?? COMMIT_TYPES[type] ?? 'feat',
    tracker: tracker ?? '',
    slug: slugOf(title),
    title,
    // A word with further capitals, such as API or GitHub, keeps its first one too.
    lower_title: title.replace(/^\p{Lu}(?!\S*\p{Lu})/u, (first) => first.toLowerCase()),
  };
}

/** Fills all placeholders in one pass, so that braces in a title stay text. */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(PLACEHOLDER, (_, name: string) => values[name] ?? '');
}

/** Takes a template as it was typed to the form in which it is checked and stored. */
export function normalTemplate(given: string): string {
  return given.trim().replace(PLACEHOLDER, (_, name: string) => `{${name.trim().toLowerCase()}}`);
}

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** Checks the syntax of either kind of template. `what` is "branch" or "message". */
export function spellingProblem(template: string, what: string, known: string[]) {
  if (template.length > LONGEST_TEMPLATE) {
    return `A ${what} template has at most ${LONGEST_TEMPLATE} characters; shorten it.`;
  }
  if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(template)) {
    return `A ${what} template is one line of text; take out its line breaks and control characters.`;
  }
  if (/[{}]/.test(template.replace(PLACEHOLDER, ''))) {
    return `The ${what} template has a brace without its partner; write a placeholder as {key}.`;
  }
  const unknown = placeholdersIn(template).find((name) => !known.includes(name));
  if (unknown === undefined) return undefined;
  const choices = known.map((name) => `{${name}}`).join(', ');
  return `A ${what} template has no placeholder {${unknown}}; choose among ${choices}.`;
}
