import { isDeepStrictEqual } from 'node:util';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import * as api from '#contracts/release/v1/trial';
import { Database, type Transaction } from '#database';
import { Allow, type Handlers, noSuchProject, owners, Peers, readers, Serves } from '#service';
import { waitsOfJob } from '../checks/check-jobs.js';
import { lockAgainstRemoval } from '../repositories/project-locks.js';
import { requireRepository } from '../repositories/repository.entity.js';
import { isUnderWay, newTrial, stopped } from './trial-state.js';
import { TrialStore } from './trial-store.service.js';
import type { TrialEntity } from './trial.entity.js';

const PEER_DEADLINE = { deadlineMs: 5000 };

@Serves(api.TrialServiceDefinition)
export class TrialController implements Handlers<api.TrialServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly store: TrialStore,
    private readonly peers: Peers,
  ) {}

  /** Asks the board, since its event about commands that were just set may not have arrived. */
  @Allow(owners)
  async startTrial({ project }: api.StartTrialRequest) {
    const { baseBranch } = await requireRepository(this.database.manager, project);
    const board = this.peers.client(ProjectServiceDefinition);
    const fresh = newTrial(await board.getProject({ project }, PEER_DEADLINE), baseBranch);
    return this.change(project, async (tx, latest) => {
      if (latest && isUnderWay(latest.trial)) {
        const sameJob = isDeepStrictEqual({ ...latest.job, id: fresh.job.id }, fresh.job);
        if (sameJob && latest.environment === fresh.environment) return latest.trial;
        const sentence = 'The trial was stopped for one with newer settings; follow that one.';
        await this.store.save(tx, { ...latest, trial: stopped(latest.trial, sentence) });
      }
      await this.store.save(tx, { ...fresh, project, number: (latest?.number ?? 0) + 1 });
      return fresh.trial;
    });
  }

  @Allow(readers)
  async getTrial(request: api.GetTrialRequest) {
    await requireRepository(this.database.manager, request.project);
    return this.explained((await this.store.require(this.database.manager, request)).trial);
  }

  @Allow(owners)
  stopTrial(request: api.StopTrialRequest) {
    return this.change(request.project, async (tx) => {
      const row = await this.store.require(tx, request);
      if (!isUnderWay(row.trial)) return row.trial;
      const trial = stopped(row.trial, 'The trial was stopped by an owner; start it again.');
      await this.store.save(tx, { ...row, trial });
      return trial;
    });
  }

  private async change(
    project: string,
    work: (tx: Transaction, latest?: TrialEntity) => Promise<api.Trial>,
  ): Promise<api.Trial> {
    const trial = await this.database.transaction(async (tx) => {
      if (!(await lockAgainstRemoval(tx, project))) throw noSuchProject(project);
      return work(tx, await this.store.lock(tx, project));
    });
    return this.explained(trial);
  }

  private async explained(trial: api.Trial): Promise<api.Trial> {
    if (trial.state !== 'queued') return trial;
    const waiting = await waitsOfJob(this.peers, trial.project, trial.id)
      .then((waits) => waits[0]?.message)
      .catch((error: Error) => error.message);
    return { ...trial, waiting: waiting ?? 'Waiting for a runner to take it.' };
  }
}
