import * as api from '#contracts/release/v1/pull_request';
import { Database } from '#database';
import { GitError } from '#git';
import { Refusal } from '#refusal';
import { Allow, type Handlers, readers, Serves, servicesOnly } from '#service';
import { checksOf } from '../checks/check.entity.js';
import { refuseForgeError } from '../forges/forge-error.js';
import { listCommitFiles, readDiff } from '../git/diff.js';
import type { Mirror } from '../git/mirror.js';
import { MirrorsService } from '../repositories/mirrors.service.js';
import { withProjectLock } from '../repositories/project-locks.js';
import { RepositoryEntity } from '../repositories/repository.entity.js';
import { broughtUpToDate, diffStartOf } from './fork-points.js';
import { pullRequestMessage } from './pull-request-message.js';
import { PullRequestEntity } from './pull-request.entity.js';

@Serves(api.PullRequestServiceDefinition)
export class PullRequestController implements Handlers<api.PullRequestServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly mirrors: MirrorsService,
  ) {}

  @Allow(readers)
  async listPullRequests({ card }: api.ListPullRequestsRequest) {
    const pullRequests = [];
    for (const pull of await this.pullsOf(card)) {
      pullRequests.push(pullRequestMessage(pull, await checksOf(this.database.manager, pull)));
    }
    return { pullRequests };
  }

  @Allow(readers)
  async getDiff({ card, number, since }: api.GetDiffRequest) {
    if (since !== undefined && !/^[0-9a-f]{40}$/.test(since)) {
      const sentence = 'Name the earlier commit by its whole id, of 40 characters.';
      throw new Refusal('INVALID_ARGUMENT', 'BAD_COMMIT', sentence);
    }
    const pulls = await this.pullsOf(card);
    const pull = number === undefined ? pulls[0] : pulls.find((each) => each.number === number);
    if (!pull) {
      const sentence =
        number === undefined
          ? `${card} has no pull request yet; one opens with its first commit.`
          : `${card} has no pull request ${number}; leave the number out to see its latest.`;
      throw new Refusal('NOT_FOUND', 'NO_PULL_REQUEST', sentence);
    }
    const { project, mergeBase, head: headCommit } = pull;
    if (!mergeBase) throw noDiff(pull, 'its branch has not been read');

    const mirror = await this.mirrorOf(project);
    const read = async () => {
      const base = await diffStartOf(mirror.git, pull, mergeBase);
      const start = since ? await startSince(mirror, since, base, pull) : base;
      // A mirror made after a squash lacks the head, but the merged commit has the same tree.
      const end = (await mirror.git.resolve(headCommit)) ?? (pull.askedTime && pull.mergedCommit);
      return {
        baseCommit: start,
        headCommit,
        files: await readDiff(mirror.git, start, end ?? headCommit),
      };
    };
    try {
      return await read().catch(() => this.restore(mirror, pull).then(read));
    } catch (error) {
      if (error instanceof GitError) throw noDiff(pull, error.message);
      return refuseForgeError(error);
    }
  }

  @Allow(servicesOnly)
  async listCommitFiles({ card, commit, paths }: api.ListCommitFilesRequest) {
    const pulls = await this.pullsOf(card);
    const pull = pulls.find(({ judgedCommit }) => judgedCommit === commit) ?? pulls[0];
    const sentence = `The repository no longer has ${commit.slice(0, 7)} of ${card}; push a new commit.`;
    const gone = new Refusal('NOT_FOUND', 'NO_COMMIT', sentence);
    if (!pull?.mergeBase) throw gone;
    const { project, mergeBase } = pull;
    const mirror = await this.mirrorOf(project);
    const list = async () => {
      const found = (await mirror.git.resolve(commit)) ?? pull.mergedCommit;
      if (!found) throw gone;
      return listCommitFiles(mirror.git, mergeBase, found, paths);
    };
    return list()
      .catch(() => this.restore(mirror, pull).then(list))
      .catch((error: unknown) => {
        if (error instanceof GitError) throw gone;
        return refuseForgeError(error);
      });
  }

  private async mirrorOf(project: string): Promise<Mirror> {
    const { manager } = this.database;
    return this.mirrors.of(await manager.findOneByOrFail(RepositoryEntity, { project }));
  }

  private pullsOf(card: string): Promise<PullRequestEntity[]> {
    return this.database.manager.find(PullRequestEntity, {
      where: { card },
      order: { number: 'DESC' },
    });
  }

  /** The mirror lacks the commits if it was deleted, or if another replica did the fetching. */
  private restore(mirror: Mirror, { project, branch, baseBranch }: PullRequestEntity) {
    return withProjectLock(this.database, project, async (lost) => {
      await mirror.refresh([baseBranch, branch], lost);
    });
  }
}

/** The old side of a diff that shows only what the card has changed since `commit`. */
async function startSince({ git }: Mirror, commit: string, base: string, pull: PullRequestEntity) {
  if (!(await git.resolve(commit))) {
    const sentence = `The repository no longer has ${commit.slice(0, 7)}; read the whole diff instead.`;
    throw new Refusal('NOT_FOUND', 'NO_COMMIT', sentence);
  }
  return broughtUpToDate(git, commit, base, pull.forkPoints);
}

function noDiff({ card, branch, blockingProblem }: PullRequestEntity, cause: string): Refusal {
  const sentence = `The diff of ${card} cannot be shown (${cause}); check that the repository still has ${branch}, and try again.`;
  return new Refusal('FAILED_PRECONDITION', 'NO_DIFF', blockingProblem ?? sentence);
}
