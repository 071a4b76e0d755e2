import { Injectable } from '@nestjs/common';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import type { Release, Step } from '#contracts/release/v1/release';
import { Database } from '#database';
import { Peers } from '#service';
import { ForgeError, isHosted } from '../forges/forge.js';
import { Forges } from '../forges/forges.js';
import { missingBase, unreachable } from '../git-forge/git.failures.js';
import { Mirrors } from '../git-forge/mirrors.js';
import { keepFault } from '../reconciler/fault.js';
import type { RepositoryRow } from '../repositories/repository.entity.js';
import { isUnderWay, reported } from './course.js';
import { lastLanded } from './release.history.js';
import { latestRelease } from './release.queries.js';
import { type Findings, Reverter } from './reverter.js';

/** Finds out what no event tells of a release: from git, the forge, or the dispatcher's queue. */
@Injectable()
export class ReleaseScout {
  constructor(
    private readonly database: Database,
    private readonly mirrors: Mirrors,
    private readonly forges: Forges,
    private readonly reverter: Reverter,
    private readonly peers: Peers,
  ) {}

  async look(release: Release, repository: RepositoryRow, signal: AbortSignal): Promise<Findings> {
    const step = release.steps.find(isUnderWay);
    try {
      if (!release.commit) return await this.pin(release, repository, signal);
      if (release.state === 'reverting') {
        const mirror = this.mirrors.of(repository);
        return await this.reverter.revert(release, mirror, repository.baseBranch, signal);
      }
      if (step && !step.command) return await this.watch(release, step, repository);
      return step?.state === 'queued' ? await this.explain(release, step) : {};
    } catch (error) {
      signal.throwIfAborted();
      const fault = keepFault(error);
      if (fault instanceof ForgeError) return { problem: fault.message };
      return { problem: unreachable(repository.url, fault) };
    }
  }

  /** A card that merged before the last revert must not bring what that undid back to production. */
  private async pin({ project, cards }: Release, repository: RepositoryRow, signal: AbortSignal) {
    const { baseBranch } = repository;
    const mirror = this.mirrors.of(repository);
    const tip = (await mirror.refresh([baseBranch], signal)).get(baseBranch);
    if (!tip) return { problem: missingBase(baseBranch, `project set ${project}`) };
    const reverted = await latestRelease(this.database.manager, project, 'reverted');
    const landings = [reverted?.revertCommit ?? [], cards.map((card) => card.mergedCommit)].flat();
    return { commit: await lastLanded(mirror.git, tip, landings) };
  }

  private async watch(release: Release, { id }: Step, repository: RepositoryRow) {
    const forge = this.forges.of(repository);
    const deployment = isHosted(forge) && (await forge.deployment?.(release.commit));
    if (!deployment) return {};
    const { state, url } = deployment;
    const end = { state, endTime: new Date(), summary: `The forge's deployment ${state}.` };
    return { steps: reported(release, id, { url, ...(state !== 'pending' && end) }).steps };
  }

  private async explain({ project }: Release, { id }: Step): Promise<Findings> {
    const { waits } = await this.peers
      .client(QueueServiceDefinition)
      .explainJobs({ project, jobs: [id] }, { deadlineMs: 5000 })
      .catch((error: Error) => ({ waits: [{ reason: '', message: error.message }] }));
    return { problem: waits.find(({ reason }) => reason !== 'queue')?.message };
  }
}
