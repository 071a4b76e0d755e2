import * as api from '#contracts/board/v1/search';
import { Database } from '#database';
import { type Caller, projectsOf } from '#identity';
import { Allow, type Handlers, Serves } from '#service';
import { BoardService } from '../reconcile/board.service.js';
import { overLimit } from '../requests/refusals.js';
import { selectKeys } from '../storage/relatives.js';
import { PLACES } from '../storage/word-index.js';
import { cardsNamed, cardsWith, textsOf } from './search-queries.js';
import { excerptOf, readWords } from './words.js';

const USUAL_HITS = 20;
const MOST_HITS = 100;

@Serves(api.SearchServiceDefinition)
export class SearchController implements Handlers<typeof api.SearchServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
  ) {}

  @Allow({ person: true, key: true })
  async searchCards(request: api.SearchCardsRequest, caller: Caller) {
    const limit = request.limit || USUAL_HITS;
    if (limit > MOST_HITS) {
      throw overLimit(`A search returns at most ${MOST_HITS} cards; ask for fewer than ${limit}.`);
    }
    const words = readWords(request.query);
    const projects = await this.projectsFor(caller, request.project);
    const db = this.database.manager;
    const named = await cardsNamed(db, projects, request.query);
    const worded = await cardsWith(db, projects, words, limit + 1);
    const found = [
      ...named,
      ...worded.filter(({ key }) => !named.some((each) => each.key === key)),
    ];
    const best = found.slice(0, limit);
    const texts = await textsOf(db, best);
    return {
      hits: best.map(({ place, ...card }) => ({
        ...card,
        foundIn: PLACES[place - 1] ?? 'key',
        excerpt: excerptOf(texts.get(card.key) ?? '', words),
      })),
      more: found.length > limit,
    };
  }

  private async projectsFor(caller: Caller, only?: string): Promise<string[]> {
    if (only) return [(await this.board.project(only)).key];
    const known = projectsOf(caller);
    return known === 'all' ? selectKeys(this.database.manager, 'SELECT key FROM projects') : known;
  }
}
