import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Rig } from './rig.js';

/** Each run leaves another stamp, and the list of the files that it could see. */
export const INSTALL =
  'seen=$(find . -type f | sort | xargs); mkdir -p deps/lib ~/.cache; echo "$seen" >deps/seen; cp package.json deps/lib; pwd >deps/path; cat /proc/sys/kernel/random/uuid | tee ~/.cache/stamp >deps/stamp';

export const ranInstall = (attempt) =>
  attempt.all('notice').some((notice) => notice.startsWith('Running the install command'));

/** A rig in which each test has a project of its own, with a manifest and an install command. */
export class InstallRig extends Rig {
  private count = 0;

  async project(environment = {}, files = {}) {
    const key = `I${++this.count}`;
    this.gateway.environment = { installCommand: INSTALL, ...environment };
    const all = { 'package.json': 'one\n', '.gitignore': 'deps/\n', ...files };
    const repository = await this.addProject(key, undefined, all);
    const installs = join(this.home, 'runner/projects', key, 'installs');
    return { key, repository, card: () => this.card(key), installs, kept: () => readdir(installs) };
  }
}
