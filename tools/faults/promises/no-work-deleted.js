/** Every file that an agent wrote is under a ref of the repository, or still in its worktree. */
export function* noWorkDeleted({ runs, repositories, worktrees }) {
  const kept = new Set([
    ...repositories.flatMap(({ keptFiles }) => keptFiles),
    ...worktrees.flatMap(({ files }) => files),
  ]);
  for (const { runner, files } of runs) {
    for (const { path } of files) {
      if (!kept.has(path)) yield `${path}, written on ${runner}, is nowhere.`;
    }
  }
}
