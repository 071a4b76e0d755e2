import { Injectable } from '@nestjs/common';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { remoteOf } from '../forges/forge-classes.js';
import { Mirror } from '../git/mirror.js';
import { ReleaseSettings } from '../settings.js';
import { CommittersService } from './committers.service.js';
import { ForgesService } from './forges.service.js';
import type { RepositoryEntity } from './repository.entity.js';

/** This replica's mirrors. Each is named by its repository's id, which is never reused. */
@Injectable()
export class MirrorsService {
  private readonly folder: string;
  /** Called after each fetch. */
  onFetch: (repository: RepositoryEntity) => void = () => undefined;

  constructor(
    private readonly forges: ForgesService,
    private readonly committers: CommittersService,
    settings: ReleaseSettings,
  ) {
    this.folder = join(settings.home, 'release');
  }

  /** A git command in the mirror that reaches the repository may also throw a ForgeError. */
  of(repository: RepositoryEntity): Mirror {
    const remote = remoteOf(repository.url, () => this.forges.of(repository));
    const committer = () => this.committers.of(repository);
    const onFetch = () => this.onFetch(repository);
    return new Mirror(this.pathOf(repository.id), remote, committer, onFetch);
  }

  async ids(): Promise<string[]> {
    const names = await readdir(this.folder).catch(() => []);
    return names.flatMap((name) => /^(.+)\.git$/.exec(name)?.[1] ?? []);
  }

  /** Also drops the cached forge, since that holds the credential. */
  remove(id: string): Promise<void> {
    this.forges.forget(id);
    return rm(this.pathOf(id), { recursive: true, force: true, maxRetries: 3 });
  }

  private pathOf(id: string): string {
    return join(this.folder, `${encodeURIComponent(id)}.git`);
  }
}
