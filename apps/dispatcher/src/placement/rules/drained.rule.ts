import { keep, type Rule } from './rule.js';

export const drained: Rule = ({ drainedRunners }, runners) =>
  keep(runners, ({ id }) => !drainedRunners.includes(id)) ?? {
    reason: 'runner_unavailable',
    message: `The runner ${runners[0]?.name} is drained, and no other fits; an admin can start one, or undo that with \`yardmaster runner drain --undo\`.`,
  };
