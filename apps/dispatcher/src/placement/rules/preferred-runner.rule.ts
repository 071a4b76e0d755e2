import { keep, type Rule } from './rule.js';

/** This rule is last, so a job waits only for a preferred runner that can start it now. */
export const preferredRunner: Rule = (job, runners) =>
  keep(runners, ({ id }) => id === job.preferredRunner) ?? runners;
