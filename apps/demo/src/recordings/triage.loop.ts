import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import { Database } from '#database';
import type { Loop } from '#loop';
import { Refusal } from '#refusal';
import { Loops, Peers } from '#service';
import { DemoServerSettings } from '../settings.js';
import { settingsOf } from '../settings/project.entity.js';
import { CardRow } from './card.entity.js';
import { DemoRow } from './demo.entity.js';
import { recordingJob } from './demo.job.js';
import { Demos, skipped } from './demos.js';
import { chooseScenario, DEMO_PATHS } from './head.rules.js';

const UNSEEN = { state: 'waiting', job: IsNull() } as const;

/** Looks at the files of each head that is due a demo, and asks for a recording or says why not. */
@Injectable()
export class Triage {
  private readonly loop: Loop;

  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly demos: Demos,
    settings: DemoServerSettings,
    loops: Loops,
  ) {
    this.loop = loops.add(() => this.pass(), {
      periodMs: settings.DEMO_RETRY_MS,
      failure: 'Heads could not be looked at for demos',
    });
  }

  wake(): void {
    this.loop.wake();
  }

  private async pass(): Promise<void> {
    const order = { createTime: 'ASC' } as const;
    for (const demo of await this.database.manager.find(DemoRow, { where: UNSEEN, order })) {
      const change = await this.decide(demo).catch(afterRefusal);
      await this.database.transaction(async (tx) => {
        await this.demos.advance(tx, demo, change);
        // The paths may have been changed while the head was looked at.
        if (change.missedPaths) await this.demos.noteHead(tx, demo.card);
      });
    }
  }

  private async decide({ id, project, card, commit }: DemoRow): Promise<Partial<DemoRow>> {
    const { manager } = this.database;
    const files = await this.peers
      .client(PullRequestServiceDefinition)
      .listCommitFiles({ card, commit, paths: DEMO_PATHS });
    const { uiPaths, setupCommand } = await settingsOf(manager, project);
    const choice = chooseScenario(card, files, uiPaths);
    if ('skip' in choice) return skipped(choice.skip, { missedPaths: choice.missedPaths });
    const { change } = await manager.findOneByOrFail(CardRow, { card });
    const job = change && recordingJob(id, change, { ...choice, commit, setupCommand });
    return { job, message: '' };
  }
}

function afterRefusal(error: unknown): Partial<DemoRow> {
  if (!(error instanceof Refusal)) throw error;
  const { code, message } = error;
  return code === 'NOT_FOUND' ? { state: 'failed', message } : { message };
}
