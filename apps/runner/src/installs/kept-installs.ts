import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { KeptInstall } from '#contracts/dispatcher/v1/runner';
import { AttemptFolder } from '../disk/attempt-folder.js';
import { DISCARDED, removeTree } from '../disk/remove-tree.js';
import { pathsIn, type RunnerFolder, segment } from '../disk/runner-folder.js';
import { StateFile } from '../state-file.js';

/** Cards that began on an earlier base still use its install, so a few of those are kept. */
const MOST_SHARED = 3;

/** How long an unused install is kept: the base branch's, and a single card's. */
const SHARED_MS = 14 * 24 * 3_600_000;
const UNSHARED_MS = 24 * 3_600_000;

interface InstallRecord {
  project: string;
  /** Of all that decides the result, this machine included. */
  key: string;
  /** Of the command, the inputs and the project's variables. It is the same on every runner. */
  digest: string;
  /** The project's `install_generation`. */
  generation: number;
  /** When a job first found that these are the base branch's inputs. Every card may use it from then on. */
  sharedAt?: number;
  usedAt: number;
}

export interface Install extends InstallRecord {
  path: string;
}

export type Wanted = Pick<InstallRecord, 'project' | 'key' | 'digest' | 'generation'> & {
  /** The base branch has the same inputs. */
  ofBase: boolean;
};

const recordOf = (path: string) => new StateFile<InstallRecord>(join(path, 'install.json'));

/** The folder that appears, whole, once the install has passed. */
export const resultOf = (path: string) => join(path, 'result');

/** The results of installs on this runner's disk. Holders make them, and the runner decides who uses which. */
export class KeptInstalls {
  constructor(private readonly folder: RunnerFolder) {}

  /** Each project's newest result of its base branch. */
  newest(): Install[] {
    const ready = this.list().filter(
      ({ sharedAt, path }) => sharedAt && existsSync(resultOf(path)),
    );
    const newest = new Map(ready.sort(byShareTime).map((each) => [each.project, each]));
    return [...newest.values()];
  }

  get advertised(): KeptInstall[] {
    return this.newest().map(({ project, digest, sharedAt = 0 }) => ({
      project,
      digest,
      createTime: new Date(sharedAt),
    }));
  }

  /** Picks the install for an attempt, and keeps it from eviction. Its result may have yet to be made. */
  choose(attempt: AttemptFolder, { ofBase, ...wanted }: Wanted): string {
    const { project, key } = wanted;
    const owner = ofBase ? 'base' : `card-${segment(attempt.job.card)}`;
    const own = join(this.folder.installs(project), `${key}-${owner}`);
    const same = this.listIn(this.folder.installs(project)).filter((each) => each.key === key);
    // Once a card has merged, its inputs are the base's, and so is its install.
    const found =
      same.find(({ sharedAt }) => sharedAt) ??
      same.find(({ path }) => ofBase && existsSync(resultOf(path)));
    const path = found?.path ?? own;
    const usedAt = Date.now();
    attempt.install.write(path);
    recordOf(path).write({
      ...wanted,
      usedAt,
      sharedAt: found?.sharedAt ?? (ofBase ? usedAt : undefined),
    });
    return path;
  }

  /** Lists the installs, least recently used first. */
  list(): Install[] {
    return pathsIn(this.folder.projects)
      .flatMap((project) => this.listIn(join(project, 'installs')))
      .sort((a, b) => a.usedAt - b.usedAt);
  }

  /**
   * Removes what no job will ask for again. `generationOf` gives a project's present generation, or
   * nothing if it has no install command any more.
   */
  async prune(generationOf: (project: string) => Promise<number | undefined>): Promise<void> {
    const all = this.list();
    for (const project of new Set(all.map((install) => install.project))) {
      const leftovers = pathsIn(this.folder.installs(project)).filter(isDiscarded);
      for (const path of leftovers) await removeTree(path);
      const generation = await generationOf(project);
      const installs = all.filter((install) => install.project === project);
      const superseded = installs.filter(({ sharedAt }) => sharedAt).slice(0, -MOST_SHARED);
      for (const install of installs) {
        const isOld =
          Date.now() - install.usedAt > (install.sharedAt ? SHARED_MS : UNSHARED_MS) ||
          superseded.includes(install);
        if (isOld || install.generation !== generation) await this.remove(install);
      }
    }
  }

  /** Returns false, and leaves the install, if an attempt uses it. */
  async remove({ path }: Install): Promise<boolean> {
    const attempts = AttemptFolder.list(this.folder);
    if (attempts.some((attempt) => attempt.install.read() === path)) return false;
    // The folder is renamed in the same turn, so that no attempt can choose it meanwhile.
    const discarded = `${path}-${Date.now()}${DISCARDED}`;
    if (existsSync(path)) renameSync(path, discarded);
    await removeTree(discarded);
    return true;
  }

  private listIn(folder: string): Install[] {
    return pathsIn(folder).flatMap((path) => {
      const record = isDiscarded(path) ? undefined : recordOf(path).read();
      return record ? [{ ...record, path }] : [];
    });
  }
}

const isDiscarded = (path: string) => path.endsWith(DISCARDED);
const byShareTime = (a: Install, b: Install) => (a.sharedAt ?? 0) - (b.sharedAt ?? 0);
