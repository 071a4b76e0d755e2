import type { Runner } from '../../runners/runner.js';
import { keep, type Rule } from './rule.js';

export const program: Rule = ({ round }, runners) => {
  if (!round) return runners;
  const offerOf = ({ advertisement }: Runner) =>
    advertisement.programs.find(({ name }) => name === round.program);
  const offering = keep(runners, (runner) => offerOf(runner) !== undefined) ?? [];
  const left = keep(offering, (runner) => !offerOf(runner)?.problem);
  if (left) return left;

  const [first] = offering;
  return {
    reason: 'program',
    message: first
      ? `On the runner ${first.name}: ${offerOf(first)?.problem}`
      : `No connected runner has the agent program "${round.program}"; install it on one, or give the agent another program.`,
  };
};
