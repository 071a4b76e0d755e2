export {
  ageLimit,
  file,
  isSecret,
  milliseconds,
  notesOf,
  period,
  setting,
  sizeLimit,
} from './declaration.js';
export { Environment, wrongSetting } from './environment.js';
export { platformSchema, readInternalTls, Settings, settingsOf } from './settings.js';
export { natsServers, readNats, readPostgres } from './stores.js';
export { type Certificate, certificateOf } from './tls.js';
