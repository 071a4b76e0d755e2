import { GitHubForge } from '../src/forges/github/github-forge.js';

let repositories = 0;

/** A new repository on the double, for the contract. `asyncMerge` makes it merge as github.com does. */
export function githubDriver(github, { credential = undefined, asyncMerge = false } = {}) {
  const repository = github.createRepository(`acme/shop-${++repositories}`);
  const secret = 'made-up secret';
  Object.assign(repository.settings, { asyncMerge, computingReads: 1 });
  repository.collaborators.set('writer', 'write').set('reader', 'read');
  repository.webhooks.subscribe({ secret });

  return {
    repository,
    readOnly: { token: github.accounts.addToken({ permissions: { contents: 'read' } }) },
    forge: (settings = {}) =>
      new GitHubForge({
        kind: 'github',
        url: repository.url,
        credential: credential ?? { token: github.token },
        mergeMethod: 'merge',
        expectedChecks: [],
        ...settings,
      }),
    stop: async () => repository.webhooks.unsubscribe(),
    protect: async (branch) => repository.protect(branch, { approvals: 1 }),
    merge: async (number) => repository.merge(number),
    close: async (number) => repository.close(number),
    setStatus: async (commit, { name, state, summary }) =>
      repository.status(commit, { context: name, state, description: summary }),
    async addNamesakes(commit, name) {
      repository.check(commit, { name, conclusion: 'failure', suite: 1 });
      repository.check(commit, { name, conclusion: 'success', suite: 2 });
    },
    review: async (number, { by, approves, text, lineComment }) =>
      repository.review(number, {
        author: by,
        state: approves ? 'APPROVED' : 'CHANGES_REQUESTED',
        body: text,
        comments: lineComment ? [{ path: 'work.txt', line: 1, body: lineComment }] : [],
      }),
    async page(number) {
      const { title, body, comments = [] } = repository.pull(number);
      return { title, description: body, comments };
    },
    async webhook() {
      const { headers, body } = repository.webhooks.deliveries.at(-1);
      return { headers, body: Buffer.from(body), secret };
    },
  };
}

export const appCredential = ({ app }) => ({ appId: String(app.id), privateKey: app.privateKey });
