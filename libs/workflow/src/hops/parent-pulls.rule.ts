import { has } from '../model/columns.js';
import { type Hop, nextUnlessDone, parentInCodeColumn } from './hop.js';

export const parentPulls: Hop = {
  name: 'parent_pulls',
  route: (workflow, from) =>
    has(from, 'parent_pulls') ? nextUnlessDone(workflow, from) : undefined,
  applies: (situation) => parentInCodeColumn(situation) !== undefined,
};
