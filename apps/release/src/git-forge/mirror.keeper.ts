import { Injectable } from '@nestjs/common';
import { existsSync } from 'node:fs';
import { Database } from '#database';
import { Loops, Retention } from '#service';
import { Logger } from '#telemetry';
import { RepositoryRow } from '../repositories/repository.entity.js';
import { lockOf, Mirrors } from './mirrors.js';

/** Every fetch leaves loose objects or a pack. Past these counts git has grown slower. */
const THRESHOLDS = ['gc.auto=2000', 'gc.autoPackLimit=30'];

/** Packs this replica's mirrors, and drops old commits that no branch holds any more. */
@Injectable()
export class MirrorKeeper {
  private readonly settings: string[];

  constructor(
    private readonly database: Database,
    private readonly mirrors: Mirrors,
    private readonly logger: Logger,
    retention: Retention,
    loops: Loops,
  ) {
    // Such commits still give closed pull requests their diffs.
    const expiry = `gc.pruneExpire=${retention.days('MIRROR', 90).days}.days.ago`;
    this.settings = [...THRESHOLDS, expiry, 'gc.cruftPacks=true', 'gc.autoDetach=false'];
    loops.add((stopping) => this.collect(stopping), {
      periodMs: retention.periodMs,
      failure: 'The mirrors could not be packed',
    });
  }

  /** A project that is busy has its turn next time. */
  private async collect(stopping: AbortSignal): Promise<void> {
    const args = [
      ...this.settings.flatMap((setting) => ['-c', setting]),
      'gc',
      '--auto',
      '--quiet',
    ];
    for (const repository of await this.database.manager.find(RepositoryRow)) {
      const { project } = repository;
      const { git } = this.mirrors.of(repository);
      if (stopping.aborted || !existsSync(git.folder)) continue;
      await this.database.exclusively(lockOf(project), async (lost) => {
        await git.run(args, { signal: AbortSignal.any([stopping, lost]) }).catch((err: unknown) => {
          if (!stopping.aborted) this.logger.warn({ err, project }, 'A mirror could not be packed');
        });
      });
    }
  }
}
