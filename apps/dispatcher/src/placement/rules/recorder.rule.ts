import { keep, type Rule } from './rule.js';

export const recorder: Rule = ({ demo }, runners) => {
  if (!demo) return runners;
  const [first] = runners;
  return (
    keep(runners, ({ advertisement }) => !advertisement.cannotRecord) ?? {
      reason: 'program',
      message: `On the runner ${first?.name}: ${first?.advertisement.cannotRecord}`,
    }
  );
};
