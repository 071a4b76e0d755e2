import { ProjectData, type RunningService, startService } from '#service';
import { AssigneesService } from './cards/assignees.service.js';
import { CardListService } from './cards/card-list.service.js';
import { CardReaderService } from './cards/card-reader.service.js';
import { CardController } from './cards/card.controller.js';
import { CommandsService } from './cards/commands.service.js';
import { DraftsService } from './cards/drafts.service.js';
import { FacesService } from './cards/faces.service.js';
import { ParkedMetricsService } from './cards/parked-metrics.service.js';
import { ChangeController } from './changes/change.controller.js';
import { PullRequestConsumer } from './changes/pull-request.consumer.js';
import { ShipmentConsumer } from './changes/shipment.consumer.js';
import { ConversationController } from './conversation/conversation.controller.js';
import { EventLogService } from './events/event-log.service.js';
import { EventController } from './events/event.controller.js';
import { InsightController } from './insights/insight.controller.js';
import { migrations } from './migrations.js';
import { NeedController } from './needs/need.controller.js';
import { PersonConsumer } from './people/person.consumer.js';
import { ProjectController } from './projects/project.controller.js';
import { ProjectService } from './projects/project.service.js';
import { SampleService } from './projects/sample.service.js';
import { BoardService } from './reconcile/board.service.js';
import { LookAgainService } from './reconcile/look-again.service.js';
import { BoardData } from './removal/project-data.js';
import { RemovalService } from './removal/removal.service.js';
import { WindingDownService } from './removal/winding-down.service.js';
import { RepositoriesService } from './repositories/repositories.service.js';
import { SurveyService } from './repositories/survey.service.js';
import { JobStatusConsumer } from './rounds/job-status.consumer.js';
import { RoundController } from './rounds/round.controller.js';
import { SearchController } from './search/search.controller.js';
import { BoardSettings } from './settings.js';
import { CardEntity } from './storage/card.entity.js';
import { HistoryEntity } from './storage/history.entity.js';
import { ProjectEntity } from './storage/project.entity.js';
import { QuestionEntity } from './storage/question.entity.js';
import { RoundEntity } from './storage/round.entity.js';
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
        JobStatusConsumer,
        ChangeController,
        PullRequestConsumer,
        ShipmentConsumer,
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
        ParkedMetricsService,
        EventLogService,
      ],
      entities: [ProjectEntity, CardEntity, RoundEntity, HistoryEntity, QuestionEntity],
      migrations,
    },
    env,
  );
}
