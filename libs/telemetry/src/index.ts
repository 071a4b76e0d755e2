export { eventSpan, rpcSpan } from './conventions.js';
export { createLogger, Logger } from './logger.js';
export { requireForReadiness, whyUnready } from './readiness.js';
export { currentTraceparent, inSpan } from './span.js';
export { startTelemetry } from './start.js';
