import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Outbox, topics } from '#bus';
import type { Project } from '#contracts/board/v1/project';
import { Job } from '#contracts/dispatcher/v1/job';
import { Database, selectRows, type Transaction } from '#database';
import { installInputMatcher } from '#job-environment';
import { asRemoteError, type RemoteError } from '../forges/forge-error.js';
import type { Mirror } from '../git/mirror.js';
import type { RepositoryEntity } from '../repositories/repository.entity.js';
import type { Timing } from '../repositories/timing.js';
import { InstallEntity, installKeyOf, wantedInstalls } from './install.entity.js';

/** A card's order begins with a digit, so this comes after every card. */
const LAST = '~';
const TIME_LIMIT_SECONDS = 45 * 60;

interface InstallContext {
  repository: RepositoryEntity;
  mirror: Mirror;
  timing: Timing;
  signal: AbortSignal;
}

/** Has a runner install the base branch's dependencies before a card needs them. */
@Injectable()
export class InstallsService {
  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  /** `settings` is the digest of the install's settings, and empty if there is no install. */
  async configure(tx: Transaction, { key: project, environment, tags }: Project, settings: string) {
    if (settings) {
      const inputs = environment?.installInputs ?? [];
      await tx.upsert(InstallEntity, { project, settings, inputs, tags }, ['project']);
    } else if ((await tx.delete(InstallEntity, { project })).affected) {
      this.outbox.put(tx, topics.wantedJobs, wantedInstalls(project, []), { live: false });
    }
  }

  /** Takes the tips that this run has read, if any. Returns the delay until the next look. */
  async reconcile(context: InstallContext, read?: Map<string, string> | RemoteError) {
    const { repository, mirror, timing, signal } = context;
    const { project, baseBranch } = repository;
    const { manager } = this.database;
    const [install] = await selectRows(manager, InstallEntity, 'WHERE project = $1', [project]);
    if (!install) return undefined;
    const tips = read ?? (await mirror.refresh([baseBranch], signal).catch(asRemoteError));
    const commit = tips instanceof Map && tips.get(baseBranch);
    if (!commit) return timing.installPollMs;

    if (
      install.settings !== install.seenSettings ||
      (await changesInputs(mirror, install, commit))
    ) {
      await this.ask(install, baseBranch, commit);
    } else if (commit !== install.seenCommit) {
      await manager.update(InstallEntity, { project }, { seenCommit: commit });
    }
    return timing.installPollMs;
  }

  /** The new job replaces any that is under way, whose result would be outdated. */
  private ask({ project, settings, tags }: InstallEntity, baseBranch: string, commit: string) {
    const job = Job.create({
      ...{ id: randomUUID(), project, card: installKeyOf(project), baseBranch, order: LAST },
      tags: tags.map((name) => ({ name, source: 'the project' })),
      timeLimitSeconds: TIME_LIMIT_SECONDS,
      check: { installOnly: true },
    });
    const seen = { seenSettings: settings, seenCommit: commit, job: job.id };
    return this.database.transaction(async (tx) => {
      // Settings that have changed meanwhile bring a run of their own.
      const { affected } = await tx.update(InstallEntity, { project, settings }, seen);
      if (!affected) return;
      this.outbox.put(tx, topics.wantedJobs, wantedInstalls(project, [job]), { live: true });
    });
  }
}

async function changesInputs({ git }: Mirror, install: InstallEntity, commit: string) {
  const { seenCommit, inputs } = install;
  if (commit === seenCommit) return false;
  // The mirror may have lost the commit. An install that a runner has kept costs it little.
  if (!(await git.resolve(seenCommit))) return true;
  const args = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', seenCommit, commit];
  return (await git.run(args)).split('\0').filter(Boolean).some(installInputMatcher(inputs));
}
