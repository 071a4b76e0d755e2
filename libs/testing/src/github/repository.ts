import { assertMergeable } from './merge-rules.js';
import {
  type CheckRun,
  type CommitStatus,
  type MergeRequest,
  nextId,
  type Protection,
  type Pull,
  RepositoryState,
  type Review,
} from './repository-state.js';
import { invalid, ApiError } from './api-error.js';
import { pullView, repositoryView } from './views.js';
import { Webhooks } from './webhooks.js';

/** Some fields of T, of which only those named are required. */
type Fields<T, Required extends keyof T> = Partial<T> & Pick<T, Required>;
export type NewPull = Fields<Pull, 'head'>;

const now = () => new Date().toISOString().replace(/\.\d+/, '');

/** A repository, with all that people and CI can do to it. */
export class GitHubRepository extends RepositoryState {
  readonly webhooks = new Webhooks(() => repositoryView(this));

  /**
   * Somebody pushes a commit. A new branch starts at `from`. For an existing branch, `from` means a
   * force push.
   */
  commit(branch: string, files: Record<string, string>, { from = '', message = 'Change' } = {}) {
    const parent = this.branches.get(from || branch) ?? this.branches.get(this.defaultBranch);
    const commit = this.bare.commitFiles(parent, files, message);
    this.setBranch(branch, commit);
    return commit;
  }

  setBranch(branch: string, commit: string | undefined) {
    const ref = `refs/heads/${branch}`;
    this.bare.git(['update-ref', ...(commit ? [ref, commit] : ['-d', ref])]);
    this.noticePush();
  }

  /** Call this after writing to `bare.folder` without going through the double. */
  noticePush() {
    const before = this.branches;
    this.branches = this.bare.branches();
    for (const [branch, after] of this.branches) {
      if (before.get(branch) !== after)
        this.webhooks.send('push', { ref: `refs/heads/${branch}`, after });
    }
    for (const pull of this.pulls.filter(({ state }) => state === 'open')) {
      const [head, base] = [this.branches.get(pull.head), this.branches.get(pull.base)];
      if (!head || !base) this.close(pull.number);
      else if (head !== pull.headSha || base !== before.get(pull.base))
        this.updateAfterPush(pull, head, base);
    }
  }

  open(
    { head, base = this.defaultBranch, title = head, body = null, draft = false }: NewPull,
    author = 'author',
  ) {
    const [headSha, baseSha] = [this.branches.get(head), this.branches.get(base)];
    if (!headSha || !baseSha) {
      const field = headSha ? 'base' : 'head';
      throw new ApiError(422, 'Validation Failed', [
        { resource: 'PullRequest', field, code: 'invalid' },
      ]);
    }
    if (this.pulls.some((p) => p.state === 'open' && p.head === head && p.base === base)) {
      throw invalid('PullRequest', `A pull request already exists for ${head}.`);
    }
    if (draft && !this.settings.drafts) {
      throw invalid('PullRequest', 'Draft pull requests are not supported in this repository.');
    }
    if (this.bare.contains(baseSha, headSha)) {
      throw invalid('PullRequest', `No commits between ${base} and ${head}`);
    }
    const pull: Pull = {
      ...{ id: nextId(), number: this.pulls.length + 1, state: 'open', reviews: [] },
      ...{ head, base, headSha, baseSha, title, body, draft, author },
      updatedAt: now(),
      computing: this.settings.computingReads,
    };
    this.pulls.push(pull);
    this.bare.git(['update-ref', `refs/pull/${pull.number}/head`, headSha]);
    return this.change(pull, 'opened', {});
  }

  change(pull: Pull, action: string, changes: Partial<Pull>) {
    Object.assign(pull, changes, { updatedAt: now() });
    this.webhooks.send('pull_request', {
      action,
      number: pull.number,
      pull_request: pullView(this, pull),
    });
    return pull;
  }

  close(number: number) {
    return this.change(this.pull(number), 'closed', { state: 'closed' });
  }

  /** Somebody presses GitHub's Merge button. */
  merge(number: number, method = 'merge', by = 'maintainer') {
    return this.mergePull(this.pull(number), { merge_method: method }, by);
  }

  /** Makes the merge in git, and returns the base branch's new commit. */
  mergePull(pull: Pull, request: MergeRequest, by: string) {
    const { merge_method: method = 'merge', commit_title: title, commit_message: body } = request;
    assertMergeable(this, pull, request);
    if (this.protections.get(pull.base)?.queue && !request.fromQueue) {
      throw new ApiError(405, 'Changes must be made through the merge queue');
    }
    const base = this.tipOf(pull.base);
    const tree = this.bare.mergedTree(base, pull.headSha);
    if (!tree) throw new ApiError(405, 'Pull Request is not mergeable');
    const message = `${title ?? `${pull.title} (#${pull.number})`}\n\n${body ?? ''}`;
    const commit =
      method === 'rebase'
        ? this.bare.rebase(pull.headSha, base)
        : this.bare.commitTree(tree, method === 'merge' ? [base, pull.headSha] : [base], message);
    if (!commit) throw new ApiError(405, "This branch can't be rebased");
    const merged = { mergeCommit: commit, mergedBy: by, mergedAt: new Date().toISOString() };
    this.change(pull, 'closed', { ...merged, state: 'closed', queued: false, baseSha: base });
    this.setBranch(pull.base, commit);
    return commit;
  }

  protect(
    branch: string,
    { checks = [], approvals = 0, strict = false, queue = false }: Partial<Protection> = {},
  ) {
    this.protections.set(branch, { checks, approvals, strict, queue });
    this.bare.refusePushesTo([...this.protections.keys()]);
  }

  unprotect(branch: string) {
    this.protections.delete(branch);
    this.bare.refusePushesTo([...this.protections.keys()]);
  }

  runQueue() {
    for (const pull of this.pulls.filter(({ queued }) => queued)) {
      this.mergePull(pull, { fromQueue: true }, 'github-merge-queue[bot]');
    }
  }

  review(
    number: number,
    { author, state, body = '', comments = [] }: Fields<Review, 'author' | 'state'>,
  ) {
    const pull = this.pull(number);
    const review = { id: nextId(), author, state, body, comments, commit: pull.headSha, at: now() };
    pull.reviews.push(review);
    pull.updatedAt = now();
    this.webhooks.send('pull_request_review', {
      action: 'submitted',
      pull_request: pullView(this, pull),
    });
    return review;
  }

  /** Adds a check run. It replaces one of the same name and `suite`, as running a job again does. */
  check(
    sha: string,
    { name, conclusion = null, log, summary = null, suite = 1 }: Fields<CheckRun, 'name'>,
  ) {
    const run = { id: nextId(), sha, name, conclusion, log, summary, suite };
    this.checkRuns.push(run);
    const action = conclusion ? 'completed' : 'created';
    this.webhooks.send('check_run', { action, check_run: { id: run.id, name, head_sha: sha } });
    return run;
  }

  status(
    sha: string,
    { context, state, description = null, url = null }: Fields<CommitStatus, 'context' | 'state'>,
  ) {
    this.statuses.push({ id: nextId(), sha, context, state, description, url });
    this.webhooks.send('status', { sha, context, state });
  }

  /** Gives the commit's deployment to that environment a new status, creating it if need be. */
  deploy(sha: string, { environment = 'production', state = '', description = '' } = {}) {
    let deployment = this.deployments.find((d) => d.sha === sha && d.environment === environment);
    if (!deployment) {
      deployment = { id: nextId(), sha, environment, at: now(), statuses: [] };
      this.deployments.unshift(deployment);
    }
    if (state) deployment.statuses.unshift({ id: nextId(), state, description, at: now() });
    this.webhooks.send(state ? 'deployment_status' : 'deployment', {
      deployment: { sha, environment },
    });
  }

  private updateAfterPush(pull: Pull, headSha: string, baseSha: string) {
    pull.computing = this.settings.computingReads;
    if (headSha !== pull.headSha) {
      this.bare.git(['update-ref', `refs/pull/${pull.number}/head`, headSha]);
      this.change(pull, 'synchronize', { headSha, baseSha, queued: false });
    } else if (this.bare.contains(baseSha, headSha)) {
      this.change(pull, 'closed', {
        state: 'closed',
        mergeCommit: baseSha,
        mergedBy: 'maintainer',
        mergedAt: now(),
      });
    }
  }
}
