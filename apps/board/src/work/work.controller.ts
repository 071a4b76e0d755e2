import * as api from '#contracts/board/v1/card_service';
import { Allow, type Handlers, Serves, StoresRequestId } from '#service';
import { CommandsService } from '../cards/commands.service.js';
import { DraftsService } from '../cards/drafts.service.js';
import type { Writer } from '../reconcile/principal.js';
import {
  acceptSuggestion,
  parkCard,
  planGoal,
  recheckCard,
  runCard,
  stopCard,
} from './controls.js';
import {
  acceptCard,
  mergeCard,
  requestChanges,
  resumeSavedWork,
  sendFeedback,
} from './verdicts.js';

@Serves(api.WorkServiceDefinition)
export class WorkController implements Handlers<typeof api.WorkServiceDefinition> {
  constructor(
    private readonly commands: CommandsService,
    private readonly drafts: DraftsService,
  ) {}

  @Allow({ person: 'member', key: 'member' })
  runCard(request: api.RunCardRequest, caller: Writer) {
    return this.commands.onCard(request, caller, runCard);
  }

  @Allow({ person: 'member', key: 'member' })
  stopCard(request: api.StopCardRequest, caller: Writer) {
    return this.commands.onCard(request, caller, stopCard);
  }

  @Allow({ person: 'member', key: 'member' })
  recheckCard(request: api.RecheckCardRequest, caller: Writer) {
    return this.commands.onCard(request, caller, recheckCard);
  }

  @Allow({ person: 'member' })
  parkCard(request: api.ParkCardRequest, caller: Writer) {
    return this.commands.onCard(request, caller, parkCard);
  }

  @Allow({ person: 'approver' })
  async mergeCard(request: api.MergeCardRequest, caller: Writer) {
    const drafts = await this.drafts.warningsFor(request, caller);
    return this.commands.onCard({ ...request, drafts }, caller, mergeCard);
  }

  @Allow({ person: 'member' })
  async acceptCard(request: api.AcceptCardRequest, caller: Writer) {
    const drafts = await this.drafts.warningsFor(request, caller);
    return this.commands.onCard({ ...request, drafts }, caller, acceptCard);
  }

  @Allow({ person: 'member' })
  acceptSuggestion(request: api.AcceptSuggestionRequest, caller: Writer) {
    return this.commands.onCard(request, caller, acceptSuggestion);
  }

  @Allow({ person: 'member', key: 'member' })
  sendFeedback(request: api.SendFeedbackRequest, caller: Writer) {
    return this.commands.onCard(request, caller, sendFeedback);
  }

  @Allow({ person: 'member' })
  @StoresRequestId()
  requestChanges(request: api.RequestChangesRequest, caller: Writer) {
    return this.commands.onCard(request, caller, requestChanges);
  }

  @Allow({ person: 'member' })
  resumeSavedWork(request: api.ResumeSavedWorkRequest, caller: Writer) {
    return this.commands.onCard(request, caller, resumeSavedWork);
  }

  @Allow({ person: 'member', key: 'member' })
  @StoresRequestId()
  planGoal(request: api.PlanGoalRequest, caller: Writer) {
    return this.commands.creating(request, caller, planGoal);
  }
}
