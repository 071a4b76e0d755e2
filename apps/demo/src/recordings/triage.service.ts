import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import { Database } from '#database';
import type { Loop } from '#loop';
import { Refusal } from '#refusal';
import { Loops, Peers } from '#service';
import { DemoServerSettings } from '../settings.js';
import { CardEntity } from './card.entity.js';
import { DemoEntity } from './demo.entity.js';
import { chooseScenario, DEMO_PATHS } from './eligibility.js';
import { settingsOf } from './project.entity.js';
import { recordingJob } from './recording-job.js';
import { RecordingsService, skipped } from './recordings.service.js';

const UNTRIAGED = { state: 'waiting', job: IsNull() } as const;

/** Reads the files of each new demo's commit, then queues a recording or says why it is skipped. */
@Injectable()
export class TriageService {
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly recordings: RecordingsService,
    settings: DemoServerSettings,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.triageAll(), {
      periodMs: settings.DEMO_RETRY_MS,
      failure: 'Heads could not be looked at for demos',
    });
  }

  wake(): void {
    this.loop.wake();
  }

  private async triageAll(): Promise<void> {
    const order = { createTime: 'ASC' } as const;
    for (const demo of await this.database.manager.find(DemoEntity, { where: UNTRIAGED, order })) {
      const change = await this.decide(demo).catch(afterRefusal);
      await this.database.transaction(async (tx) => {
        await this.recordings.advance(tx, demo, change);
        // The UI paths may have been changed while the commit's files were being read.
        if (change.missedPaths) await this.recordings.ensureDemo(tx, demo.card);
      });
    }
  }

  private async decide({ id, project, card, commit }: DemoEntity): Promise<Partial<DemoEntity>> {
    const { manager } = this.database;
    const files = await this.peers
      .client(PullRequestServiceDefinition)
      .listCommitFiles({ card, commit, paths: DEMO_PATHS });
    const { uiPaths, setupCommand } = await settingsOf(manager, project);
    const choice = chooseScenario(card, files, uiPaths);
    if ('skip' in choice) return skipped(choice.skip, { missedPaths: choice.missedPaths });
    const { change } = await manager.findOneByOrFail(CardEntity, { card });
    const job = change && recordingJob(id, change, { ...choice, commit, setupCommand });
    return { job, message: '' };
  }
}

function afterRefusal(error: unknown): Partial<DemoEntity> {
  if (!(error instanceof Refusal)) throw error;
  const { code, message } = error;
  return code === 'NOT_FOUND' ? { state: 'failed', message } : { message };
}
