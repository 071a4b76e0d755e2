import type { Rule } from './rule.js';

export const connected: Rule = (_job, runners) => {
  if (runners.length > 0) return runners;
  return {
    reason: 'no_runner',
    message: 'No runner is connected; start one with `yardmaster runner start`.',
  };
};
