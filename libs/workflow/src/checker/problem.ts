import type { Workflow } from '../model/workflow.js';

export interface Problem {
  path: (string | number)[];
  /** Set if the workflow came from a file. */
  line?: number;
  message: string;
}

export type Check = (workflow: Workflow) => Iterable<Problem>;
