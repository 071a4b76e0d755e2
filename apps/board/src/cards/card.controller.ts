import * as api from '#contracts/board/v1/card_service';
import { projectOfCard, snakeCase } from '#names';
import { Allow, type Handlers, readers, Serves, StoresRequestId, writers } from '#service';
import type { Writer } from '../reconcile/principal.js';
import { readFilter } from '../search/filter.js';
import { archiveCard, restoreCard } from './archive-card.js';
import { CardListService } from './card-list.service.js';
import { asNoCard, CardReaderService } from './card-reader.service.js';
import { CommandsService } from './commands.service.js';
import { createCard } from './create-card.js';
import { DraftsService } from './drafts.service.js';
import { LookupsService } from './lookups.service.js';
import { moveCard } from './move-card.js';
import { updateCard } from './update-card.js';

@Serves(api.CardServiceDefinition)
export class CardController implements Handlers<typeof api.CardServiceDefinition> {
  constructor(
    private readonly commands: CommandsService,
    private readonly reader: CardReaderService,
    private readonly lists: CardListService,
    private readonly lookups: LookupsService,
    private readonly drafts: DraftsService,
  ) {}

  @Allow(writers)
  @StoresRequestId()
  async createCard(request: api.CreateCardRequest, caller: Writer) {
    const lookups = await this.lookups.of(request.project, request, caller);
    return this.commands.creating({ ...request, lookups }, caller, createCard);
  }

  @Allow(readers)
  getCard({ card }: api.GetCardRequest) {
    return this.reader.get(card);
  }

  @Allow(readers)
  listCards(request: api.ListCardsRequest, caller: Writer) {
    return this.lists.list({ ...request, filter: readFilter(request.filter, caller.id) });
  }

  @Allow(readers)
  getBoard(request: api.GetBoardRequest, caller: Writer) {
    return this.lists.getBoard({ ...request, filter: readFilter(request.filter, caller.id) });
  }

  @Allow(writers)
  async updateCard(request: api.UpdateCardRequest, caller: Writer) {
    const { card, fields, updateMask = [] } = request;
    const names = (field: string) =>
      updateMask.some((path) => snakeCase(path).trim().toLowerCase() === field);
    const given = {
      assignee: names('assignee') ? fields?.assignee : undefined,
      baseBranch: names('base_branch') ? (fields?.baseBranch ?? '') : undefined,
    };
    const lookups = await this.lookups.of(projectOfCard(card), given, caller).catch(asNoCard(card));
    return this.commands.onCard({ ...request, lookups }, caller, updateCard);
  }

  @Allow({ person: 'member', key: 'member' })
  async moveCard(request: api.MoveCardRequest, caller: Writer) {
    const drafts = await this.drafts.warningsForMove(request, caller).catch(asNoCard(request.card));
    return this.commands.onCard({ ...request, drafts }, caller, moveCard);
  }

  @Allow({ person: 'member', key: 'member' })
  getDestinations(request: api.GetDestinationsRequest, caller: Writer) {
    return this.reader.destinations(request.card, caller);
  }

  @Allow({ person: 'member', key: 'member' })
  archiveCard(request: api.ArchiveCardRequest, caller: Writer) {
    return this.commands.onCard(request, caller, archiveCard);
  }

  @Allow({ person: 'member', key: 'member' })
  restoreCard(request: api.RestoreCardRequest, caller: Writer) {
    return this.commands.onCard(request, caller, restoreCard);
  }
}
