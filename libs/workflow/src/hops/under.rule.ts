import { express } from './express.rule.js';
import { type Hop, parentInCodeColumn } from './hop.js';

/** A story or bug under an epic that is being built needs no express mark of its own. */
export const under: Hop = {
  name: 'under',
  route: (workflow, from) => express.route(workflow, from),
  applies: (situation) =>
    ['story', 'bug'].includes(situation.card.type) &&
    parentInCodeColumn(situation)?.type === 'epic',
};
