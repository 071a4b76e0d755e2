import { Module } from '@nestjs/common';
import { CommittersService } from './committers.service.js';
import { ForgesService } from './forges.service.js';
import { MirrorGcService } from './mirror-gc.service.js';
import { MirrorsService } from './mirrors.service.js';
import { ProjectInbox } from './project-inbox.service.js';
import { WakeupsService } from './wakeups.service.js';

/** Gives the other features a project's forge, mirror and committer. */
@Module({
  providers: [
    ForgesService,
    CommittersService,
    MirrorsService,
    ProjectInbox,
    WakeupsService,
    MirrorGcService,
  ],
  exports: [ForgesService, CommittersService, MirrorsService, ProjectInbox, WakeupsService],
})
export class RepositoriesModule {}
