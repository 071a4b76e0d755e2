import { Injectable } from '@nestjs/common';
import type { Release, Step } from '#contracts/release/v1/release';
import { Database } from '#database';
import { Peers } from '#service';
import { waitsOfJob } from '../checks/check-jobs.js';
import { asRemoteError, describeError } from '../forges/forge-error.js';
import { isHosted } from '../forges/forge.js';
import { missingBase } from '../git/failures.js';
import { lastLanded } from '../git/history.js';
import { ForgesService } from '../repositories/forges.service.js';
import { MirrorsService } from '../repositories/mirrors.service.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import { latestRelease } from './release-queries.js';
import { isUnderWay, reported } from './release-state.js';
import { type BaseContext, type PollResult, RevertService } from './revert.service.js';

/** Polls git, the forge or the dispatcher's queue for what no event reports about a release. */
@Injectable()
export class ReleasePoller {
  constructor(
    private readonly database: Database,
    private readonly mirrors: MirrorsService,
    private readonly forges: ForgesService,
    private readonly reverts: RevertService,
    private readonly peers: Peers,
  ) {}

  async poll(release: Release, repository: RepositoryEntity, signal: AbortSignal) {
    const step = release.steps.find(isUnderWay);
    const context = { mirror: this.mirrors.of(repository), base: repository.baseBranch, signal };
    try {
      if (!release.commit) return await this.chooseCommit(release, context);
      if (release.state === 'reverting') return await this.reverts.revert(release, context);
      if (step && !step.command) return await this.watchDeployment(release, step, repository);
      return step?.state === 'queued' ? await this.explain(release, step) : {};
    } catch (error) {
      signal.throwIfAborted();
      return { problem: describeError(repository.url, asRemoteError(error)) };
    }
  }

  /** The commit includes the last revert, so an older card cannot redeploy what that undid. */
  private async chooseCommit({ project, cards }: Release, { mirror, base, signal }: BaseContext) {
    const tip = (await mirror.refresh([base], signal)).get(base);
    if (!tip) return { problem: missingBase(base, `project set ${project}`) };
    const reverted = await latestRelease(this.database.manager, project, 'reverted');
    const landings = [reverted?.revertCommit ?? [], cards.map((card) => card.mergedCommit)].flat();
    return { commit: await lastLanded(mirror.git, tip, landings) };
  }

  private async watchDeployment(release: Release, { id }: Step, repository: RepositoryEntity) {
    const forge = this.forges.of(repository);
    const deployment = isHosted(forge) && (await forge.deployment?.(release.commit));
    if (!deployment) return {};
    const { state, url } = deployment;
    const end = { state, endTime: new Date(), summary: `The forge's deployment ${state}.` };
    return { steps: reported(release, id, { url, ...(state !== 'pending' && end) }).steps };
  }

  private async explain({ project }: Release, { id }: Step): Promise<PollResult> {
    return waitsOfJob(this.peers, project, id).then(
      (waits) => ({ problem: waits.find(({ reason }) => reason !== 'queue')?.message }),
      (error: Error) => ({ problem: error.message }),
    );
  }
}
