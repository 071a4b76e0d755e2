import * as api from '#contracts/board/v1/card_service';
import { projectOfCard, snakeCase } from '#names';
import { Allow, type Handlers, readers, Serves, StoresRequestId, writers } from '#service';
import type { Writer } from '../reconcile/principal.js';
import { RepositoriesService } from '../repositories/repositories.service.js';
import { readFilter } from '../search/filter.js';
import { archiveCard, restoreCard } from './archive-card.js';
import { AssigneesService } from './assignees.service.js';
import { CardListService } from './card-list.service.js';
import { asNoCard, CardReaderService } from './card-reader.service.js';
import { CommandsService } from './commands.service.js';
import { createCard } from './create-card.js';
import { destinationsOf } from './destinations.js';
import { DraftsService } from './drafts.service.js';
import { moveCard } from './move-card.js';
import { updateCard } from './update-card.js';

@Serves(api.CardServiceDefinition)
export class CardController implements Handlers<typeof api.CardServiceDefinition> {
  constructor(
    private readonly commands: CommandsService,
    private readonly reader: CardReaderService,
    private readonly lists: CardListService,
    private readonly assignees: AssigneesService,
    private readonly repositories: RepositoriesService,
    private readonly drafts: DraftsService,
  ) {}

  @Allow(writers)
  @StoresRequestId()
  async createCard(request: api.CreateCardRequest, caller: Writer) {
    const { project, baseBranch } = request;
    const assignee = await this.assignees.read(project, request.assignee);
    const base =
      baseBranch === undefined
        ? undefined
        : await this.repositories.readBase(project, baseBranch, caller);
    return this.commands.creating(request, caller, (board, principal) =>
      createCard(board, principal, request, { assignee, base }),
    );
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
    const project = projectOfCard(card);
    const names = (field: string) =>
      updateMask.some((path) => snakeCase(path).trim().toLowerCase() === field);
    const given = names('assignee') ? fields?.assignee : undefined;
    const assignee = await this.assignees.read(project, given);
    const base = names('base_branch')
      ? await this.repositories
          .readBase(project, fields?.baseBranch ?? '', caller)
          .catch(asNoCard(card))
      : undefined;
    return this.commands.onCard(request, caller, (board, principal) =>
      updateCard(board, principal, request, { assignee, base }),
    );
  }

  @Allow({ person: 'member', key: 'member' })
  async moveCard(request: api.MoveCardRequest, caller: Writer) {
    const drafts = await this.drafts.warningsForMove(request, caller).catch(asNoCard(request.card));
    return this.commands.onCard(request, caller, (board, principal) =>
      moveCard(board, principal, request, drafts),
    );
  }

  @Allow({ person: 'member', key: 'member' })
  getDestinations(request: api.GetDestinationsRequest, caller: Writer) {
    return this.commands.run(request, caller, destinationsOf);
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
