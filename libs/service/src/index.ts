export {
  type Access,
  Allow,
  anyone,
  authorise,
  noSuchCard,
  noSuchProject,
  owners,
  readers,
  servicesOnly,
  writers,
} from './access.js';
export { Loops } from './loops.js';
export { Peers } from './peers.js';
export { platformMigrations } from './platform.module.js';
export { OF_PROJECTS_CARD, ProjectData, purgeController, purgeOf } from './purge.controller.js';
export { StoresRequestId } from './idempotency-interceptor.js';
export { definitionServedBy, type Handlers, Serves } from './serves.js';
export { Shutdown } from './shutdown.js';
export { type RunningService, starterOf, startService } from './start-service.js';
export { daysAgo, type Quota, Retention } from './retention.service.js';
export { deadLetterSortKey, deadLettersOf } from './dead-letter.controller.js';
