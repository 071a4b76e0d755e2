import { Bare } from './bare.js';
import { merge } from './merging.js';
import { found, invalid, Refused } from './refusal.js';
import { pullView, repositoryView } from './views.js';
import { Webhooks } from './webhooks.js';

let ids = 1000;
const now = () => new Date().toISOString().replace(/\.\d+/, '');

/** One repository's state, and what people and CI do to it. */
export class GitHubRepository {
  readonly id = ++ids;
  readonly bare: Bare;
  readonly webhooks = new Webhooks(() => repositoryView(this));
  readonly pulls = [];
  readonly checkRuns = [];
  readonly statuses = [];
  readonly deployments = [];
  /** Login to `admin`, `write` or `read`. */
  readonly collaborators = new Map<string, string>();
  readonly protections = new Map();
  readonly settings = {
    drafts: true,
    /** The App's installation covers this repository. */
    hasApp: true,
    /** github.com has merge-async, and Enterprise Server has not. */
    asyncMerge: false,
    methods: ['merge', 'squash', 'rebase'],
    /** How many reads after a push say `mergeable: null`. */
    computingReads: 0,
  };
  branches = new Map<string, string>();

  constructor(
    folder: string,
    readonly origin: string,
    readonly fullName: string,
    readonly defaultBranch: string,
  ) {
    this.bare = new Bare(folder, defaultBranch);
  }

  get url() {
    return `${this.origin}/${this.fullName}.git`;
  }

  /** Somebody pushes a commit. A new branch starts at `from`; naming it for an old one forces. */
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

  /** Call this after writing to `bare.folder` behind the double's back. */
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
        this.follow(pull, head, base);
    }
  }

  open(
    { head, base = this.defaultBranch, title = head, body = null, draft = false },
    author = 'author',
  ) {
    const [headSha, baseSha] = [this.branches.get(head), this.branches.get(base)];
    if (!headSha || !baseSha) {
      const field = headSha ? 'base' : 'head';
      throw new Refused(422, 'Validation Failed', [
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
    const pull = {
      ...{ id: ++ids, number: this.pulls.length + 1, state: 'open', reviews: [] },
      ...{ head, base, headSha, baseSha, title, body, draft, author },
      computing: this.settings.computingReads,
    };
    this.pulls.push(pull);
    this.bare.git(['update-ref', `refs/pull/${pull.number}/head`, headSha]);
    return this.change(pull, 'opened', {});
  }

  pull(number: number | string) {
    return found(this.pulls[Number(number) - 1]);
  }

  change(pull, action: string, changes: object) {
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
    return merge(this, this.pull(number), { merge_method: method }, by);
  }

  /** `strict` wants the branch up to date; with `queue`, `runQueue` does the merging. */
  protect(branch: string, { checks = [], approvals = 0, strict = false, queue = false } = {}) {
    this.protections.set(branch, { checks, approvals, strict, queue });
    this.bare.refusePushesTo([...this.protections.keys()]);
  }

  unprotect(branch: string) {
    this.protections.delete(branch);
    this.bare.refusePushesTo([...this.protections.keys()]);
  }

  runQueue() {
    for (const pull of this.pulls.filter(({ queued }) => queued)) {
      merge(this, pull, { fromQueue: true }, 'github-merge-queue[bot]');
    }
  }

  /** `state` is APPROVED, CHANGES_REQUESTED, COMMENTED or DISMISSED; a comment has path, line, body. */
  review(number: number, { author, state, body = '', comments = [] }) {
    const pull = this.pull(number);
    const review = { id: ++ids, author, state, body, comments, commit: pull.headSha, at: now() };
    pull.reviews.push(review);
    pull.updatedAt = now();
    this.webhooks.send('pull_request_review', {
      action: 'submitted',
      pull_request: pullView(this, pull),
    });
    return review;
  }

  /**
   * Still running without a conclusion. One with a `log` is a job of GitHub Actions.
   * It replaces the run of the same name in the same `suite`, as running a job again does.
   */
  check(sha: string, { name, conclusion = null, log = undefined, summary = null, suite = 1 }) {
    const run = { id: ++ids, sha, name, conclusion, log, summary, suite };
    this.checkRuns.push(run);
    const action = conclusion ? 'completed' : 'created';
    this.webhooks.send('check_run', { action, check_run: { id: run.id, name, head_sha: sha } });
    return run;
  }

  status(sha: string, { context, state, description = null, url = null }) {
    this.statuses.push({ id: ++ids, sha, context, state, description, url });
    this.webhooks.send('status', { sha, context, state });
  }

  /** Gives the commit's deployment to that environment a new status, creating it if need be. */
  deploy(sha: string, { environment = 'production', state = undefined, description = '' } = {}) {
    let deployment = this.deployments.find((d) => d.sha === sha && d.environment === environment);
    if (!deployment) {
      deployment = { id: ++ids, sha, environment, at: now(), statuses: [] };
      this.deployments.unshift(deployment);
    }
    if (state) deployment.statuses.unshift({ id: ++ids, state, description, at: now() });
    this.webhooks.send(state ? 'deployment_status' : 'deployment', {
      deployment: { sha, environment },
    });
  }

  private follow(pull, headSha: string, baseSha: string) {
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
