export {
  type Access,
  Allow,
  anyone,
  authorise,
  noSuchCard,
  noSuchProject,
  readers,
  servicesOnly,
  writers,
} from './access.js';
export { Loops } from './loops.js';
export { Peers } from './peers.js';
export { platformMigrations } from './platform.js';
export { OF_PROJECTS_CARD, ProjectData, purgeController, purgeOf } from './purge.controller.js';
export { StoresRequestId } from './request-id.decorator.js';
export { definitionServedBy, type Handlers, Serves } from './serves.decorator.js';
export { SERVICE_NAMES, type ServiceName, Settings } from './settings.js';
export { Shutdown } from './shutdown.js';
export { type RunningService, startService } from './start-service.js';
export { readNats, readPostgres } from './store.settings.js';
export { type Certificate, readCertificate, readInternalTls } from './tls.settings.js';
export { type Quota, Retention } from './retention.js';
export { placeOf, setAsideOf } from './set-aside.controller.js';
