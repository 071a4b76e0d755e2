import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Makes a name from the server safe as one segment of a path or of a ref. */
export function segment(name: string): string {
  return name.replace(/[^\w-]|^-|^$/g, (found) => `%${Buffer.from(found).toString('hex')}`);
}

/** The paths in a folder, or none if the folder is missing. */
export const pathsIn = (folder: string) =>
  (existsSync(folder) ? readdirSync(folder) : []).map((name) => join(folder, name));

/** The layout of the runner's folder. */
export class RunnerFolder {
  readonly path: string;
  readonly agents: string;
  /** The keys that `yardmaster agent login` has stored. */
  readonly signIns: string;
  readonly attempts: string;
  readonly holders: string;
  readonly cardRecords: string;
  readonly projects: string;
  /** Holds what could be neither used nor saved. Only the operator removes anything there. */
  readonly kept: string;

  constructor(home: string) {
    this.path = resolve(home, 'runner');
    this.agents = join(this.path, 'agents');
    this.signIns = join(this.path, 'sign-ins');
    this.attempts = join(this.path, 'attempts');
    this.holders = join(this.path, 'holders');
    this.cardRecords = join(this.path, 'cards');
    this.projects = join(this.path, 'projects');
    this.kept = join(this.path, 'kept');
  }

  /** Makes the folders. The paths hold no symbolic link, so they mean the same inside a sandbox. */
  static create(home: string): RunnerFolder {
    const { agents, signIns, attempts, holders } = new RunnerFolder(home);
    for (const path of [agents, signIns, attempts, holders]) {
      mkdirSync(path, { recursive: true, mode: 0o700 });
    }
    return new RunnerFolder(realpathSync(home));
  }

  mirror(project: string): string {
    return this.project(project, 'mirror.git');
  }

  submoduleMirrors(project: string): string {
    return this.project(project, 'submodules');
  }

  /** The runner's own files for a worktree, which no job can change. */
  worktreeState(project: string, name: string): string {
    return this.project(project, 'state', segment(name));
  }

  worktree(project: string, name: string): string {
    return this.project(project, 'worktrees', segment(name));
  }

  installs(project: string): string {
    return this.project(project, 'installs');
  }

  /** Holds a HOME for each kind of round, so that an author leaves nothing in a reviewer's. */
  agentHomes(project: string, card: string): string {
    return this.project(project, 'homes', segment(card));
  }

  project(project: string, ...rest: string[]): string {
    return join(this.projects, segment(project), ...rest);
  }
}
