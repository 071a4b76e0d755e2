import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '#contracts/release/v1/repository';
import { Refusal } from '#refusal';
import type { Gateway } from '../gateway-client.js';
import { StateFile } from '../state-file.js';
import { discardTree } from './remove-tree.js';
import { pathsIn, type RunnerFolder, segment } from './runner-folder.js';

type Owner = Pick<Repository, 'project' | 'id'>;

const ownerFile = (path: string) => new StateFile<Owner>(join(path, 'project.json'));

/**
 * A new project can take the key of a removed one, and must not get its mirror. The old folder is
 * moved aside and not deleted, since it may hold worktrees whose work was never saved.
 */
export function claimProjectFolder(folder: RunnerFolder, { project, id }: Repository): void {
  const path = folder.project(project);
  const owner = ownerFile(path).read();
  if (!id || owner?.id === id) return;
  if (owner) {
    mkdirSync(folder.kept, { recursive: true });
    renameSync(path, join(folder.kept, `${segment(project)}-${segment(owner.id)}`));
  }
  ownerFile(path).write({ project, id });
}

/** Deletes the mirrors of projects that have been removed, unless a worktree still needs one. */
export async function dropRemovedProjects(
  folder: RunnerFolder,
  gateway: Gateway,
  signal: AbortSignal,
) {
  for (const path of [folder.projects, folder.kept].flatMap(pathsIn)) {
    const owner = ownerFile(path).read();
    if (!owner || pathsIn(join(path, 'worktrees')).length > 0) continue;
    const isGone =
      path !== folder.project(owner.project) ||
      (await gateway.repositories.getRepository({ project: owner.project }, { signal }).then(
        () => false,
        (error: unknown) => error instanceof Refusal && error.code === 'NOT_FOUND',
      ));
    if (isGone && ownerFile(path).read()?.id === owner.id) await discardTree(path);
  }
}
