import { setTimeout as pause } from 'node:timers/promises';
import { Bus } from '#bus';
import * as api from '#contracts/board/v1/need';
import { Database } from '#database';
import { type Caller, hasRole } from '#identity';
import { Mailbox } from '#loop';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { attachRounds } from '../cards/card-queries.js';
import { faceOf } from '../cards/face.js';
import { BoardService, NEEDS_CHANNEL } from '../reconcile/board.service.js';
import { needOf } from '../snapshots/need.js';
import { cardsNeeding, pageOfCards, sortKeyOf } from './need-queries.js';

const MOST_ARISEN = 20;
/** Between two responses, since each makes every tab of a browser read the list. */
const REST_MS = 250;

@Serves(api.NeedServiceDefinition)
export class NeedController implements Handlers<typeof api.NeedServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly bus: Bus,
  ) {}

  @Allow({ person: true, key: true })
  async listNeeds(request: api.ListNeedsRequest, caller: Caller): Promise<api.ListNeedsResponse> {
    const page = readPage(request);
    const project = request.onlyProject.toUpperCase();
    if (project && !hasRole(caller, project, 'viewer')) {
      const sentence = 'You have no role in that project; check its key, or ask an owner for one.';
      throw new Refusal('NOT_FOUND', 'NO_PROJECT', sentence);
    }
    if (project) await this.board.project(project);
    return this.database.snapshot(async (db) => {
      const totalSize = await cardsNeeding(db, caller, project).getCount();
      const rows = await pageOfCards(cardsNeeding(db, caller, project), page);
      const { items, nextPageToken } = pageOf(rows, page, sortKeyOf);
      await attachRounds(db, items);
      const needs = [];
      for (const card of items) {
        const since = card.neededAt ?? undefined;
        needs.push({ need: await needOf(db, card), card: faceOf(card), since });
      }
      return { needs, nextPageToken, totalSize };
    });
  }

  @Allow({ person: true, key: true })
  async *watchNeeds(_: api.WatchNeedsRequest, caller: Caller, signal: AbortSignal) {
    const changes = new Mailbox<string[]>(signal);
    const endings = [
      await this.bus.listen(NEEDS_CHANNEL, (bytes) => {
        const { project, arisen } = api.NeedsChanged.decode(bytes);
        if (hasRole(caller, project, 'member')) changes.put(arisen);
      }),
      this.bus.onGap(() => changes.put([])),
    ];
    try {
      yield { arisen: [] };
      for await (const batch of changes) {
        yield { arisen: await this.needsAmong(batch.flat(), caller) };
        await pause(REST_MS);
      }
    } finally {
      for (const end of endings) end();
    }
  }

  private async needsAmong(keys: string[], caller: Caller) {
    if (keys.length === 0) return [];
    const db = this.database.manager;
    const cards = await cardsNeeding(db, caller)
      .andWhere('card.key = ANY(:keys)', { keys })
      .limit(MOST_ARISEN)
      .getMany();
    return Promise.all(cards.map((card) => needOf(db, card)));
  }
}
