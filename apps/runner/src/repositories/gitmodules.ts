import { isAbsolute } from 'node:path';
import { type Git, GitError } from '#git';

export interface Submodule {
  name: string;
  path: string;
  /** The URL as `.gitmodules` has it, which may be relative. */
  url: string;
  /** The commit that the repository above pins. */
  commit: string;
  /** `update = none`: a clone leaves it empty. */
  skipped: boolean;
}

const SCP_STYLE = /^(?:\w[^@/:]*@)?(\w[\w.-]*):(?!:|\/\/)(.*)$/;

export const isLocal = (url: string) => isAbsolute(url) || url.startsWith('file://');

/** This excludes paths, and `transport::address`, which would have git run a program. */
export const isNetworkUrl = (url: string) =>
  /^(https?|ssh|git):\/\//.test(url) || SCP_STYLE.test(url);

/** The submodules that a commit both declares and pins. */
export async function readSubmodules(git: Git, commit: string): Promise<Submodule[]> {
  const listed = await git
    .run(['config', '-z', '--blob', `${commit}:.gitmodules`, '--list'])
    .catch((error: unknown) => {
      if (error instanceof GitError && error.exitCode !== undefined) return '';
      throw error;
    });
  const settings = new Map<string, Partial<Record<string, string>>>();
  for (const entry of listed.split('\0')) {
    const [, name, key = '', value] = /^submodule\.(.+)\.(\w+)\n([^]*)$/.exec(entry) ?? [];
    if (name) settings.set(name, { ...settings.get(name), [key]: value });
  }
  if (settings.size === 0) return [];

  const tree = await git.run(['ls-tree', '-r', '-d', '-z', commit]);
  const gitlinks = tree.matchAll(/(?:^|\0)160000 commit (\w+)\t([^\0]+)/g);
  const pins = new Map([...gitlinks].map(([, pin, path]) => [path, pin]));
  return [...settings].flatMap(([name, { path, url, update }]) => {
    const commit = pins.get(path);
    return path && url && commit ? [{ name, path, url, commit, skipped: update === 'none' }] : [];
  });
}

/** Resolves a relative URL as git does: `../lib` lies beside the superproject at `above`. */
export function resolveUrl(url: string, above: string): string {
  let [base, rest] = [above.replace(/\/+$/, ''), url];
  if (!/^\.\.?\//.test(rest)) return url;
  for (let step; (step = /^\.\.?\//.exec(rest)?.[0]); rest = rest.slice(step.length)) {
    if (step === '../') base = base.replace(/\/[^/]*$|(?<=:)[^/:]*$/, '');
  }
  return `${base}${base.endsWith(':') ? '' : '/'}${rest.replace(/\/+$/, '')}`;
}

/** A forge's token works only over HTTP, so an SSH address on the project's host takes that way. */
export function overHttp(url: string, project: string): string {
  const forge = /^https?:/i.test(project) ? new URL(project) : undefined;
  const ssh = url.startsWith('ssh://') ? URL.parse(url) : undefined;
  const [, host = ssh?.hostname, path = ssh?.pathname] = (!ssh && SCP_STYLE.exec(url)) || [];
  if (!forge || host?.toLowerCase() !== forge.hostname || !path) return url;
  return `${forge.origin}/${path.replace(/^\//, '')}`;
}
