import type { Rule } from './rule.js';

export const worktree: Rule = ({ worktreeBusy }, runners) => {
  if (!worktreeBusy) return runners;
  return {
    reason: 'worktree',
    message: "Another job is using the card's worktree; this one can start when that has ended.",
  };
};
