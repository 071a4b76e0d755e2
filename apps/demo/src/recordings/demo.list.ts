import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import type { Demo, FindVideosRequest } from '#contracts/demo/v1/demo';
import { QueueServiceDefinition } from '#contracts/dispatcher/v1/queue';
import { Database } from '#database';
import { Refusal } from '#refusal';
import { Peers } from '#service';
import { FileStore } from '../files/file.store.js';
import { CardRow } from './card.entity.js';
import { DemoRow, UNDER_WAY } from './demo.entity.js';

const MOST_DEMOS = 50;
const MOST_CARDS = 500;
const ABOUT_TO_QUEUE = 'It is about to join the queue.';

@Injectable()
export class DemoList {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly files: FileStore,
  ) {}

  async of(card: string): Promise<Demo[]> {
    const rows = await this.database.manager.find(DemoRow, {
      where: { card },
      order: { createTime: 'DESC' },
      take: MOST_DEMOS,
    });
    const ended = rows.filter(({ state }) => !UNDER_WAY.includes(state));
    const [isPresent, waits, stored] = await Promise.all([
      this.presentCommits([card]),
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
        outdated: !isPresent(row),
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
    const rows = await this.database.manager.query<Pick<DemoRow, 'card' | 'commit'>[]>(
      `SELECT card, commit FROM demos WHERE card = ANY($2) AND project = $1 AND state = 'recorded'`,
      [project, cards.map((card) => card.toUpperCase())],
    );
    const isPresent = await this.presentCommits(rows.map(({ card }) => card));
    return rows.filter(isPresent).map(({ card }) => card);
  }

  /** Returns a test of whether a demo shows the commit that its card has now. */
  private async presentCommits(cards: string[]) {
    const rows = await this.database.manager.findBy(CardRow, { card: Any(cards) });
    const commits = new Map(rows.map(({ card, pull }) => [card, pull?.judgedCommit]));
    return ({ card, commit }: Pick<DemoRow, 'card' | 'commit'>) => commits.get(card) === commit;
  }

  /** Earlier videos can be watched while the dispatcher is away. */
  private async waits(queued: DemoRow[]): Promise<Map<string, string>> {
    if (!queued[0]) return new Map();
    const jobs = queued.map(({ id }) => id);
    const { waits } = await this.peers
      .client(QueueServiceDefinition)
      .explainJobs({ project: queued[0].project, jobs })
      .catch(({ message }: Error) => ({ waits: jobs.map((job) => ({ job, message })) }));
    return new Map(waits.map(({ job, message }) => [job, message]));
  }
}
