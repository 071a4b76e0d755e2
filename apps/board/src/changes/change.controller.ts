import * as api from '#contracts/board/v1/change';
import { projectOfCard } from '#names';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { decide } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import { changeOf } from '../snapshots/change.js';

@Serves(api.ChangeServiceDefinition)
export class ChangeController implements Handlers<typeof api.ChangeServiceDefinition> {
  constructor(private readonly board: BoardService) {}

  /** Takes the lock although it writes nothing, so that a Stop that is being committed still wins. */
  @Allow(servicesOnly)
  confirmMerge({ card, commit }: api.ConfirmMergeRequest): Promise<api.Change> {
    return this.board.change(projectOfCard(card), async (board) => {
      const { situation } = await board.load(card);
      const change = changeOf(situation, decide(situation), board.project);
      if (change?.mergeCommit === commit) return change;
      const sentence = `The board no longer wants ${card} merged at ${commit}.`;
      throw new Refusal('FAILED_PRECONDITION', 'MERGE_NOT_WANTED', sentence);
    });
  }
}
