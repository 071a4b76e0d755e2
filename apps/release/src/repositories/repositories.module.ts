import { Module } from '@nestjs/common';
import { CommittersService } from './committers.service.js';
import { ForgesService } from './forges.service.js';
import { MirrorGcService } from './mirror-gc.service.js';
import { MirrorsService } from './mirrors.service.js';
import { ProjectInbox } from './project-inbox.service.js';
import { WakeupsService } from './wakeups.service.js';

const shared = [ForgesService, CommittersService, MirrorsService, ProjectInbox, WakeupsService];

/** Gives the other features a project's forge, mirror and committer. */
@Module({ providers: [...shared, MirrorGcService], exports: shared })
export class RepositoriesModule {}
