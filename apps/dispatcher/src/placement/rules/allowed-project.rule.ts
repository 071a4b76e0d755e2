import { keep, type Rule } from './rule.js';

export const allowedProject: Rule = ({ project }, runners) =>
  keep(runners, ({ projects }) => projects.length === 0 || projects.includes(project)) ?? {
    reason: 'no_runner',
    message: `No connected runner may serve ${project}; an admin can enrol one with \`yardmaster runner token\`.`,
  };
