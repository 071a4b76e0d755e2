import { keep, type Rule } from './rule.js';

/** Comes last, so a job waits for its preferred runner only if that could start it now. */
export const preferredRunner: Rule = (job, runners) =>
  keep(runners, ({ id }) => id === job.preferredRunner) ?? runners;
