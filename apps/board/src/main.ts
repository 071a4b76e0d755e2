import { starterOf } from '#service';
import { CardsModule } from './cards/cards.module.js';
import { ChangesModule } from './changes/changes.module.js';
import { ConversationModule } from './conversation/conversation.module.js';
import { EventsModule } from './events/events.module.js';
import { InsightsModule } from './insights/insights.module.js';
import { migrations } from './migrations.js';
import { NeedsModule } from './needs/needs.module.js';
import { ProjectsModule } from './projects/projects.module.js';
import { RemovalModule } from './removal/removal.module.js';
import { RoundsModule } from './rounds/rounds.module.js';
import { SearchModule } from './search/search.module.js';
import { BoardSettings } from './settings.js';
import { CardEntity } from './storage/card.entity.js';
import { HistoryEntity } from './storage/history.entity.js';
import { ProjectEntity } from './storage/project.entity.js';
import { QuestionEntity } from './storage/question.entity.js';
import { RoundEntity } from './storage/round.entity.js';
import { WorkModule } from './work/work.module.js';
import { WorkflowsModule } from './workflows/workflows.module.js';

export { migrations };

/** The board says what is due: only it moves a card or starts a round. */
export const start = starterOf({
  name: 'board',
  settings: BoardSettings,
  modules: [
    CardsModule,
    ChangesModule,
    ConversationModule,
    EventsModule,
    InsightsModule,
    NeedsModule,
    ProjectsModule,
    RemovalModule,
    RoundsModule,
    SearchModule,
    WorkModule,
    WorkflowsModule,
  ],
  entities: [ProjectEntity, CardEntity, RoundEntity, HistoryEntity, QuestionEntity],
  migrations,
});
