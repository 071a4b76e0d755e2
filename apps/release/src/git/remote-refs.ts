import type { Git } from '#git';

/** This is shorter than an RPC's deadline, so that the caller gets the cause. */
export const ANSWER_WITHIN_MS = 20_000;

export interface RemoteRefs {
  /** Each branch's commit. */
  branches: Map<string, string>;
  /** What each symbolic ref, such as HEAD, points at. */
  targets: Map<string, string>;
}

export async function listRemote(
  git: Git,
  url: string,
  { branchesOnly = false, signal }: { branchesOnly?: boolean; signal?: AbortSignal } = {},
): Promise<RemoteRefs> {
  const listed = await git.run(['ls-remote', branchesOnly ? '--heads' : '--symref', '--', url], {
    timeoutMs: ANSWER_WITHIN_MS,
    signal,
  });
  const pairs = (line: RegExp) =>
    new Map([...listed.matchAll(line)].map(([, value = '', name = '']) => [name, value]));
  return {
    branches: pairs(/^(\w+)\trefs\/heads\/(.+)$/gm),
    targets: pairs(/^ref: (.+)\t(.+)$/gm),
  };
}
