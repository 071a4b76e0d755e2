import { keep, type Rule } from './rule.js';

export const requiredRunner: Rule = ({ requiredRunner: required, requiredRunnerName }, runners) => {
  if (!required) return runners;
  return (
    keep(runners, ({ id }) => id === required) ?? {
      reason: 'no_runner',
      message: `Only the runner ${requiredRunnerName ?? required} can do this, and it is not connected; start it again.`,
    }
  );
};
