import { setTimeout as pause } from 'node:timers/promises';
import type { EntityManager } from 'typeorm';
import { Bus } from '#bus';
import * as api from '#contracts/board/v1/need';
import { Database } from '#database';
import { type Caller, hasRole, ROLES } from '#identity';
import { Mailbox } from '#loop';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves } from '#service';
import { attachRounds } from '../cards/card-queries.js';
import { faceOf } from '../cards/faces.service.js';
import { BoardService, NEEDS_CHANNEL } from '../reconcile/board.service.js';
import { needOf } from '../snapshots/need.js';
import { CardEntity } from '../storage/card.entity.js';

const MOST_NEW_NEEDS = 20;
/** The least time between two responses, since each makes every browser tab read the list. */
const THROTTLE_MS = 250;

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
    const unsubscribes = [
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
        await pause(THROTTLE_MS);
      }
    } finally {
      for (const unsubscribe of unsubscribes) unsubscribe();
    }
  }

  private async needsAmong(keys: string[], caller: Caller) {
    if (keys.length === 0) return [];
    const db = this.database.manager;
    const cards = await cardsNeeding(db, caller)
      .andWhere('card.key = ANY(:keys)', { keys })
      .limit(MOST_NEW_NEEDS)
      .getMany();
    return Promise.all(cards.map((card) => needOf(db, card)));
  }
}

/** The cards that wait for a role which this caller has in their project. */
function cardsNeeding(db: EntityManager, caller: Caller, onlyProject = '') {
  const rolesIn = (project: string) => ROLES.filter((role) => hasRole(caller, project, role));
  const named = 'roles' in caller ? Object.keys(caller.roles) : [];
  const cards = db
    .createQueryBuilder(CardEntity, 'card')
    .where('card.needs IS NOT NULL')
    .andWhere(`(card.needs = ANY(:everywhere) OR card.project || ' ' || card.needs = ANY(:held))`, {
      everywhere: rolesIn('*'),
      held: named.flatMap((project) => rolesIn(project).map((role) => `${project} ${role}`)),
    });
  return onlyProject ? cards.andWhere('card.project = :onlyProject', { onlyProject }) : cards;
}

const sortKeyOf = ({ neededAt, key }: CardEntity) => `${Number(neededAt)} ${key}`;

/** Reads a page of the cards and one more. */
function pageOfCards(
  cards: ReturnType<typeof cardsNeeding>,
  { after, size }: ReturnType<typeof readPage>,
) {
  if (after !== undefined) {
    const [, ms, key] = /^(\d{1,14}) (\S+)$/.exec(after) ?? [];
    const sentence = 'The page token is not one of this list; start again without it.';
    if (!ms) throw new Refusal('INVALID_ARGUMENT', 'PAGE_TOKEN', sentence);
    cards.andWhere('(card.neededAt, card.key) > (:time, :key)', { time: new Date(+ms), key });
  }
  return cards
    .orderBy('card.neededAt')
    .addOrderBy('card.key')
    .limit(size + 1)
    .getMany();
}
