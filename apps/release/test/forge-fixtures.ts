import { join } from 'node:path';
import { Git } from '#git';
import { commitFiles, scratchFolder } from '#testing';
import { Mirror } from '../src/git/mirror.js';

/**
 * A branch with one commit for each name, `work/NAME`. Those in `landing` get a base of their own,
 * `base/NAME`. One push makes them all, since a push to an emulated Gitea takes many seconds.
 */
export async function prepareFixtures(forge, { landing = [], unmerged = [] }) {
  const scratch = await scratchFolder();
  const access = await forge.gitAccess();
  const remote = { url: access.url, authorization: async () => access.authorization };
  const git = new Git(scratch.path, remote);
  await git.run(['init', '--quiet']);
  const fetch = async (branch) => {
    await git.run(['fetch', '--', access.url, branch]);
    return git.run(['rev-parse', 'FETCH_HEAD']);
  };
  const commit = async (parent, files) => {
    await git.run(['checkout', '--detach', parent]);
    return commitFiles(git, files);
  };
  const push = (tips) =>
    git.run([
      ...['push', '--force', '--', access.url],
      ...Object.entries(tips).map(([branch, tip]) => `${tip}:refs/heads/${branch}`),
    ]);

  const start = await fetch('main');
  const fixtures = {};
  const tips = {};
  for (const name of [...landing, ...unmerged]) {
    const head = await commit(start, { 'work.txt': `${name}\n` });
    const base = landing.includes(name) ? `base/${name}` : 'main';
    fixtures[name] = { branch: `work/${name}`, base, head };
    Object.assign(tips, { [`work/${name}`]: head, [base]: start });
  }
  await push(tips);

  return {
    git,
    start,
    fetch,
    commit,
    push,
    remove: scratch.remove,

    /** Returns a fixture with its merge request, and its pull request on a hosted forge. */
    async open(name, fields = {}) {
      const { branch, base, head } = fixtures[name];
      const all = { title: name, description: 'Why', base, draft: false, ...fields };
      const pull = await forge.openPull?.(branch, all);
      const number = pull?.number ?? 1;
      const request = {
        number,
        head,
        base: { branch: base, commit: start },
        title: `Land ${name}`,
        trailers: ['Co-authored-by: Ada <ada@example.com>', 'Requested-by: Grace'],
      };
      return { branch, base, head, pull, number, request };
    },

    /** Returns a mirror that is fetched now, and so is out of date once somebody else pushes. */
    async mirror({ branch, base }) {
      const mirror = new Mirror(join(scratch.path, '.git', 'mirror'), remote);
      await mirror.refresh([branch, base], new AbortController().signal);
      return mirror;
    },
  };
}
