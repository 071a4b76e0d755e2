import { projectOfCard } from '#names';
import type { Rule } from './rule.js';

export const exclusiveResource: Rule = ({ exclusive, resourceHolder, project }, runners) => {
  if (resourceHolder === null) return runners;
  // The reader of this message may not be allowed to know of the other project.
  const holder = projectOfCard(resourceHolder) === project ? resourceHolder : 'another project';
  return {
    reason: 'resource',
    message: `Waits for "${exclusive}", which ${holder} holds; when that job ends or is stopped, the oldest waiter gets it.`,
  };
};
