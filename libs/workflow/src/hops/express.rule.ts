import { has } from '../model/columns.js';
import { type Hop, nextUnlessDone } from './hop.js';

export const express: Hop = {
  name: 'express',
  route: (workflow, from) =>
    has(from, 'express_skips') ? nextUnlessDone(workflow, from) : undefined,
  applies: ({ card }) => card.express || card.preApproved,
};
