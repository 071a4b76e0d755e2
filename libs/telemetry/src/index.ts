export { createLogger, Logger } from './logger.js';
export { currentTraceparent, inSpan } from './span.js';
export { startTelemetry } from './start.js';
