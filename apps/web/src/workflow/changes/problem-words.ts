import type { Flag } from '#workflow';
import { forPage } from '../../api/page-words.js';
import { FLAG_WORDS } from '../columns/column-words.js';

/** Maps the schema validator's messages to plain rules. */
const RULES: [said: RegExp, rule: string][] = [
  [/^Too small: expected string to have >=1 .*/, 'it cannot be empty'],
  [/^Too big: expected string to have <=(\d+) .*/, 'it can have at most $1 characters'],
  [/^Too small: expected array to have >=(\d+) .*/, 'list at least $1'],
  [/^Too big: expected array to have <=(\d+) .*/, 'list at most $1'],
  [/^Too small: expected \w+ to be >=(-?\d+)$/, 'it must be $1 or more'],
  [/^Too big: expected \w+ to be <=(\d+)$/, 'it must be $1 or less'],
  [/^expected (int|number), received .*/, 'it must be a whole number'],
  [/^expected boolean, received .*/, 'it must be true or false'],
  [/^expected string, received .*/, 'it must be text'],
  [/^expected array, received .*/, 'it must be a list'],
  [/^expected object, received .*/, 'it must be keys with values'],
  [/^expected one of (.*)/, 'it must be one of $1'],
  [/^expected (.*)/, 'use only $1'],
];

function ruleOf(said: string) {
  const [pattern, rule] = RULES.find(([each]) => each.test(said)) ?? [];
  return pattern && rule ? said.replace(pattern, rule).replaceAll('"|"', '", "') : said;
}

/** Rewrites a problem from the workflow checker in plain words, but keeps the file's keys. */
export const plainProblem = (message: string) =>
  forPage(message).replace(
    /^(Wrong value(?: ".*")? for [\w ]+): (.*)\.$/s,
    (_, what: string, said: string) => `${what}: ${ruleOf(said)}.`,
  );

/** Replaces the file's names for flags with the labels that a form shows. */
export const withLabels = (message: string) =>
  message.replace(/\b[a-z]+_[a-z_]+\b/g, (word) => FLAG_WORDS[word as Flag]?.label ?? word);
