import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import type { Demo, FindVideosRequest } from '#contracts/demo/v1/demo';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { Peers } from '#service';
import { FilesService } from '../files/files.service.js';
import { CardEntity } from '../recordings/card.entity.js';
import { DemoEntity, IN_PROGRESS } from '../recordings/demo.entity.js';

const MOST_DEMOS = 50;
const MOST_CARDS = 500;
const ABOUT_TO_QUEUE = 'It is about to join the queue.';

@Injectable()
export class DemoListService {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly files: FilesService,
  ) {}

  async of(card: string): Promise<Demo[]> {
    const rows = await this.database.manager.find(DemoEntity, {
      where: { card },
      order: { createTime: 'DESC' },
      take: MOST_DEMOS,
    });
    const ended = rows.filter(({ state }) => !IN_PROGRESS.includes(state));
    const [isCurrent, waits, stored] = await Promise.all([
      this.currentCommits([card]),
      this.waits(rows.filter(({ state, job }) => state === 'waiting' && job)),
      this.files.list(ended.map(({ id }) => id)),
    ]);
    return rows.map((row) => {
      const files = stored.filter(({ demo }) => demo === row.id);
      const wait = row.state === 'waiting' ? (waits.get(row.id) ?? ABOUT_TO_QUEUE) : '';
      return {
        ...row,
        message: row.message || wait,
        job: row.job?.id,
        outdated: !isCurrent(row),
        files,
        durationMs: files.find(({ name }) => name === 'video')?.durationMs ?? 0,
      };
    });
  }

  async withVideos({ project, cards }: FindVideosRequest): Promise<string[]> {
    if (cards.length > MOST_CARDS) {
      const sentence = `One call asks about at most ${MOST_CARDS} cards; name fewer.`;
      throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
    }
    const rows = await this.database.manager.query<Pick<DemoEntity, 'card' | 'commit'>[]>(
      `SELECT card, commit FROM demos WHERE card = ANY($2) AND project = $1 AND state = 'recorded'`,
      [project, cards.map((card) => card.toUpperCase())],
    );
    const isCurrent = await this.currentCommits(rows.map(({ card }) => card));
    return rows.filter(isCurrent).map(({ card }) => card);
  }

  /** Returns a test of whether a demo shows the commit that its card has now. */
  private async currentCommits(cards: string[]) {
    const rows = await this.database.manager.findBy(CardEntity, { card: Any(cards) });
    const commits = new Map(rows.map(({ card, pull }) => [card, pull?.judgedCommit]));
    return ({ card, commit }: Pick<DemoEntity, 'card' | 'commit'>) => commits.get(card) === commit;
  }

  /** An error becomes the wait message, so videos can be watched while the dispatcher is down. */
  private async waits(queued: DemoEntity[]): Promise<Map<string, string>> {
    if (!queued[0]) return new Map();
    const jobs = queued.map(({ id }) => id);
    const { waits } = await this.peers
      .client(QueueServiceDefinition)
      .explainJobs({ project: queued[0].project, jobs })
      .catch(({ message }: Error) => ({ waits: jobs.map((job) => ({ job, message })) }));
    return new Map(waits.map(({ job, message }) => [job, message]));
  }
}
