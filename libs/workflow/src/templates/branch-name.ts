import {
  fill,
  type TemplateFields,
  PLACEHOLDER,
  placeholdersIn,
  spellingProblem,
  valuesFor,
} from './placeholders.js';

export const DEFAULT_BRANCH_TEMPLATE = 'card/{id}-{slug}';

/** Each placeholder of a branch template, with a pattern for whatever it can become. */
const patternsFor = (project: string): Record<string, string> => ({
  key: `${project}-(\\d+)`,
  id: `${project}(\\d+)`,
  number: '\\d+',
  slug: '[a-z\\d-]*',
  type: '[a-z]+',
  commit_type: '[a-z]+',
  tracker: '(?:[a-z][a-z\\d]+-\\d+)?',
});

export const BRANCH_PLACEHOLDERS = Object.keys(patternsFor(''));

/** `count` numbers the card's branches from 1. An empty template means the default. */
export function branchName(template: string, card: TemplateFields, count = 1): string {
  const used = template || DEFAULT_BRANCH_TEMPLATE;
  // An empty placeholder is dropped together with one separator.
  const name = fill(used, valuesFor(used, card))
    .replace(/[-_]*\/[-_/]*/g, '/')
    .replace(/([-_])[-_]+/g, '$1')
    .replace(/^[-_/]|[-_/]$/g, '');
  return count > 1 ? `${name}-v${count}` : name;
}

/** Why a template would not give every card a valid branch of its own. */
export function branchTemplateProblem(template: string): string | undefined {
  if (!template) return undefined;
  const misspelt = spellingProblem(template, 'branch', BRANCH_PLACEHOLDERS);
  if (misspelt) return misspelt;

  const [odd] = /[^\w/-]/u.exec(template.replace(PLACEHOLDER, '')) ?? [];
  if (odd) {
    return `A branch template cannot hold "${odd}"; use placeholders, letters, digits, "-", "_" and "/".`;
  }
  const names = placeholdersIn(template);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) return `The branch template has {${repeated}} twice; use each placeholder once.`;
  if (!/(^|[-_/])\{(key|id)\}([-_/]|$)/.test(template)) {
    return `A branch template needs {key} or {id}, set off by "-", "_" or "/", so that each card has a branch of its own; try ${DEFAULT_BRANCH_TEMPLATE}.`;
  }
  const [, reserved] = /^[-_/]*(refs|heads|remotes|tags|origin|HEAD)[-_]*\//i.exec(template) ?? [];
  return (
    reserved &&
    `Git gives "${reserved}/" a meaning of its own; begin the branch template otherwise.`
  );
}

/** Whether a card's branch could have this name, or be in a folder of this name, which git forbids. */
export function mayClash(template: string, project: string, branch: string): boolean {
  const used = template || DEFAULT_BRANCH_TEMPLATE;
  return used.startsWith(`${branch}/`) || branchPattern(used, project).test(branch);
}

/** The number of the card whose branch this could be, under the template or the default one. */
export function cardNumberIn(
  template: string,
  project: string,
  branch: string,
): number | undefined {
  const matchOf = (each: string) => branchPattern(each, project).exec(branch)?.[1];
  const number = matchOf(template || DEFAULT_BRANCH_TEMPLATE) ?? matchOf(DEFAULT_BRANCH_TEMPLATE);
  return number ? Number(number) : undefined;
}

/** Matches the branches that a template gives. The first group is the card's number. */
function branchPattern(template: string, project: string): RegExp {
  const patterns = patternsFor(project);
  const pattern = template
    .replace(/(?<!\{\w*)[-_/]+/g, '[-_/]?')
    .replace(PLACEHOLDER, (_, name: string) => patterns[name] ?? '');
  return new RegExp(`^${pattern}(?:-v\\d+)?$`, 'i');
}
