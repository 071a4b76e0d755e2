import { queued, type Rule } from './rule.js';

export const projectLimit: Rule = (job, runners) => {
  const { kind, project, maxRounds, runningRounds } = job;
  if (kind !== 'round' || runningRounds < (maxRounds ?? 0)) return runners;
  if (maxRounds === null) {
    return queued(job, `the settings of ${project} have yet to arrive from the board service`);
  }
  const limit = maxRounds === 1 ? 'one round' : `${maxRounds} rounds`;
  return queued(
    job,
    `${project} runs ${limit} at once; the queue moves when a round ends or an owner raises the limit`,
  );
};
