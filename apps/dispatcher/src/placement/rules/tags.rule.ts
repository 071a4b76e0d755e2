import type { RequiredTag } from '#contracts/dispatcher/v1/job';
import type { Runner } from '../../runners/runner.js';
import { keep, type Rule } from './rule.js';

const list = new Intl.ListFormat('en-GB');

const has = (runner: Runner, { name }: RequiredTag) => runner.advertisement.tags.includes(name);

export const tags: Rule = (job, runners) => {
  const left = keep(runners, (runner) => job.tags.every((tag) => has(runner, tag)));
  if (left) return left;

  const nowhere = job.tags.filter((tag) => !runners.some((runner) => has(runner, tag)));
  // Otherwise each tag is on some runner, but they are not all on one.
  const missing = nowhere.length > 0 ? nowhere : job.tags;
  const named = list.format(missing.map(({ name, source }) => `"${name}" (from ${source})`));
  const what = missing.length === 1 ? `the tag ${named}` : `all of the tags ${named}`;
  const options = [...new Set(job.tags.map(({ name }) => `--tag ${name}`))].join(' ');
  return {
    reason: 'tag',
    message: `No connected runner has ${what}; start one with \`${options}\`, or remove the tag.`,
  };
};
