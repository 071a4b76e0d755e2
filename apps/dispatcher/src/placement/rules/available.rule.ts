import { keep, type Rule } from './rule.js';

export const available: Rule = (_job, runners) =>
  keep(runners, ({ advertisement }) => !advertisement.unavailable) ?? {
    reason: 'runner_unavailable',
    message: `On the runner ${runners[0]?.name}: ${runners[0]?.advertisement.unavailable}`,
  };
