import { join } from 'node:path';
import { Mirror } from './mirror.js';

/** The lock that whoever writes to a project's mirror or pull requests holds. */
export const lockOf = (project: string) => `project ${project}`;

export class Mirrors {
  constructor(private readonly folder: string) {}

  of({ project, url }: { project: string; url: string }): Mirror {
    return new Mirror(join(this.folder, `${encodeURIComponent(project)}.git`), url);
  }
}
