export type { ProgramName } from './catalogue.js';
export { prepareNats } from './nats.js';
export { accountFor } from './postgres-cluster.js';
export { postgresUrl, preparePostgres } from './postgres.js';
export { signalProcess } from './processes.js';
export {
  cacheFolder,
  ensureProgram,
  findProgram,
  installCommand,
  type Program,
} from './programs.js';
export type { Server } from './server.js';
export type { Exit } from './spawn.js';
