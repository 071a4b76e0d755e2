import { Injectable } from '@nestjs/common';
import { existsSync } from 'node:fs';
import { Database } from '#database';
import { needsPacking } from '#git';
import { Loops } from '#service';
import { Logger } from '#telemetry';
import { ReleaseSettings } from '../settings.js';
import { MirrorsService } from './mirrors.service.js';
import { withProjectLock } from './project-locks.js';
import { RepositoryEntity } from './repository.entity.js';

/**
 * Packs this replica's mirrors, and drops old commits that no branch holds any more. It also deletes
 * the mirrors of projects that were removed on another replica.
 */
@Injectable()
export class MirrorGcService {
  private readonly settings: string[];
  /** The repositories whose mirrors have fetched since they were last examined, by id. */
  private readonly grown = new Map<string, RepositoryEntity>();
  /** These wait for the next sweep, so that a failing `git gc` does not delay every run. */
  private readonly failed = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly mirrors: MirrorsService,
    private readonly logger: Logger,
    settings: ReleaseSettings,
    loops: Loops,
  ) {
    // Unreachable commits are kept for a while, since closed pull requests need them for diffs.
    const expiry = `gc.pruneExpire=${settings.MIRROR_DAYS}.days.ago`;
    this.settings = [expiry, 'gc.cruftPacks=true'].flatMap((setting) => ['-c', setting]);
    const periodMs = settings.RETENTION_SWEEP_MS;
    const failure = 'The mirrors could not be packed';
    const packing = loops.add((stopping) => this.packGrown(stopping), { periodMs, failure });
    loops.add(() => this.sweep().then(packing.wake), { periodMs, failure });
    mirrors.onFetch = (repository) => {
      if (this.failed.has(repository.id)) return;
      this.grown.set(repository.id, repository);
      packing.wake();
    };
  }

  /** Lists the folders before the rows, so that a new project's mirror does not look orphaned. */
  private async sweep(): Promise<void> {
    const ids = await this.mirrors.ids();
    const rows = await this.database.manager.find(RepositoryEntity);
    const repositories = new Map(rows.map((row) => [row.id, row]));
    this.failed.clear();
    for (const id of ids) {
      const repository = repositories.get(id);
      if (repository) this.grown.set(id, repository);
      else await this.mirrors.remove(id);
    }
  }

  private async packGrown(stopping: AbortSignal): Promise<void> {
    for (const [id, repository] of this.grown) {
      if (stopping.aborted) return;
      this.grown.delete(id);
      await this.pack(repository, stopping).catch((err: unknown) => {
        this.failed.add(id);
        const { project } = repository;
        if (!stopping.aborted) this.logger.warn({ err, project }, 'A mirror could not be packed');
      });
    }
  }

  /** If the project's lock stays busy, packing waits until after its next fetch. */
  private async pack(repository: RepositoryEntity, stopping: AbortSignal): Promise<void> {
    const { git } = this.mirrors.of(repository);
    if (!existsSync(git.folder) || !(await needsPacking(git))) return;
    await withProjectLock(this.database, repository.project, async (lost) => {
      const signal = AbortSignal.any([stopping, lost]);
      await git.run([...this.settings, 'gc', '--quiet'], { signal });
    });
  }
}
