import { type LogFn, pino } from 'pino';
import { spanOfLogLine } from './span.js';

/** This is a class only so that Nest can inject it. */
export abstract class Logger {
  abstract debug: LogFn;
  abstract info: LogFn;
  abstract warn: LogFn;
  abstract error: LogFn;
}

/** JSON lines on standard error, each with the id of the trace that it belongs to. */
export function createLogger(name: string, level = process.env.YARDMASTER_LOG_LEVEL): Logger {
  return pino(
    {
      name,
      level: level ?? 'info',
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // A failed query carries its parameters and its row, which may be tokens or what users wrote.
      redact: { paths: ['err.parameters', 'err.detail', 'err.driverError'], remove: true },
      mixin(line: { err?: unknown }) {
        const span = spanOfLogLine(line.err);
        return { traceId: span?.traceId, spanId: span?.spanId };
      },
    },
    process.stderr,
  );
}
