export {
  type CallOptions,
  type Client,
  clientOver,
  Connection,
  type Send,
  SILENCE_MS,
} from './client.js';
export {
  encode,
  type MessageType,
  type MethodDefinition,
  type ServiceDefinition,
} from './definition.js';
export { splitAddresses } from './replicas.js';
export { resumable } from './resume.js';
export { waitOutRateLimit, isOutage, withRetries } from './retry.js';
export { headersOfRefusal, statusOfRefusal } from './status.js';
export { certifiesOneOf, isLoopback, type MutualTls, type Trust } from './tls.js';
