import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { type Logger, requireForReadiness } from '#telemetry';

type StoreName = 'Postgres' | 'NATS';

/** Below the few seconds that a probe is usually given, so that it hears the cause. */
const ANSWER_MS = 2000;

/** Waits for a server that is away or still starting. Any other failure, such as a wrong password, is final. */
export async function whenUp<T>(name: StoreName, logger: Logger, open: () => Promise<T>) {
  let waiting: string | undefined;
  const end = requireForReadiness(() => waiting);
  return pRetry(open, {
    retries: Infinity,
    minTimeout: 100,
    maxTimeout: 2000,
    shouldRetry: ({ error }) => {
      const said = `${error.name} ${error.message} ${(error as NodeJS.ErrnoException).code}`;
      const away = /ECONN|ENOTFOUND|EAI_AGAIN|TIMEOUT|TIMEDOUT|57P03|ConnectionError|terminated/i;
      if (!away.test(said)) return false;
      waiting = `Waiting for ${name}: ${error.message}`;
      logger.warn(waiting);
      return true;
    },
  }).finally(end);
}

/** Keeps the process unready while a server does not answer. Returns a function that ends that. */
export function requireAnswers(name: StoreName, store: { answers(): Promise<boolean> }) {
  // Probes share a question that is still open, so that a silent server collects no queue of them.
  let asked: Promise<boolean> | undefined;
  return requireForReadiness(async () => {
    asked ??= store.answers().finally(() => (asked = undefined));
    const answered = await Promise.race([asked, sleep(ANSWER_MS, false, { ref: false })]);
    return answered ? undefined : `${name} does not answer.`;
  });
}
