import { ProjectData, type RunningService, startService } from '#service';
import { AssigneesService } from './cards/assignees.service.js';
import { CardListService } from './cards/card-list.service.js';
import { CardReaderService } from './cards/card-reader.service.js';
import { CardController } from './cards/card.controller.js';
import { CardEntity } from './cards/card.entity.js';
import { CommandsService } from './cards/commands.service.js';
import { FacesService } from './cards/faces.service.js';
import { ParkedMetrics } from './cards/parked.metrics.js';
import { ChangeController } from './changes/change.controller.js';
import { PullRequestController } from './changes/pull-request.controller.js';
import { ShipmentController } from './changes/shipment.controller.js';
import { ConversationController } from './conversation/conversation.controller.js';
import { HistoryEntity } from './conversation/history.entity.js';
import { QuestionEntity } from './conversation/question.entity.js';
import { BoardService } from './deciding/board.service.js';
import { LookAgainService } from './deciding/look-again.service.js';
import { EventController } from './events/event.controller.js';
import { EventLog } from './events/event.log.js';
import { SearchController } from './finding/search.controller.js';
import { InsightController } from './insights/insight.controller.js';
import { migrations } from './migrations.js';
import { NeedController } from './needs/need.controller.js';
import { PersonConsumer } from './people/person.consumer.js';
import { ProjectController } from './projects/project.controller.js';
import { ProjectEntity } from './projects/project.entity.js';
import { ProjectService } from './projects/project.service.js';
import { RepositoriesService } from './projects/repositories.service.js';
import { SampleService } from './projects/sample.service.js';
import { SurveyService } from './projects/survey.service.js';
import { BoardData } from './removal/project-data.js';
import { RemovalService } from './removal/removal.service.js';
import { WindingDownService } from './removal/winding-down.service.js';
import { JobStatusController } from './rounds/job-status.controller.js';
import { RoundController } from './rounds/round.controller.js';
import { RoundEntity } from './rounds/round.entity.js';
import { BoardSettings } from './settings.js';
import { DraftsService } from './work/drafts.service.js';
import { WorkController } from './work/work.controller.js';
import { WorkflowController } from './workflows/workflow.controller.js';

export { migrations };

/** The board says what is due: only it moves a card or starts a round. */
export function start(env: NodeJS.ProcessEnv): Promise<RunningService> {
  return startService(
    {
      name: 'board',
      settings: BoardSettings,
      controllers: [
        ProjectController,
        WorkflowController,
        CardController,
        WorkController,
        ConversationController,
        EventController,
        InsightController,
        NeedController,
        SearchController,
        RoundController,
        JobStatusController,
        ChangeController,
        PullRequestController,
        ShipmentController,
        PersonConsumer,
      ],
      providers: [
        { provide: ProjectData, useClass: BoardData },
        BoardService,
        LookAgainService,
        ProjectService,
        RepositoriesService,
        SurveyService,
        SampleService,
        RemovalService,
        WindingDownService,
        CommandsService,
        CardReaderService,
        CardListService,
        FacesService,
        AssigneesService,
        DraftsService,
        ParkedMetrics,
        EventLog,
      ],
      entities: [ProjectEntity, CardEntity, RoundEntity, HistoryEntity, QuestionEntity],
      migrations,
    },
    env,
  );
}
