import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { wrongSetting } from '#settings';
import { type Logger, requireForReadiness } from '#telemetry';

type StoreName = 'Postgres' | 'NATS';

interface Store {
  name: StoreName;
  /** The variables to look at if it turns the service away. */
  settings: string;
}

/** Below the few seconds that a probe is usually given, so that it hears the cause. */
const ANSWER_MS = 2000;

/** Refusals that waiting does not cure, however much they look like a connection that broke. */
const TURNED_AWAY = /certificate|alert|authorization violation|authentication/i;

/** The network's errors, then Postgres starting or full, then a NATS cluster short of servers. */
const AWAY =
  /ECONN|EPIPE|UNREACH|ENOTFOUND|EAI_AGAIN|TIMEOUT|TIMEDOUT|connection refused|terminat|57P03|53300|temporarily unavailable|no suitable peers|offline/i;

/** Waits for a server that is away or still starting. Any other failure, such as a wrong password, is final. */
export async function whenUp<T>({ name, settings }: Store, logger: Logger, open: () => Promise<T>) {
  let waiting: string | undefined;
  const end = requireForReadiness(() => waiting);
  try {
    return await pRetry(open, {
      retries: Infinity,
      minTimeout: 100,
      maxTimeout: 2000,
      shouldRetry: ({ error }) => {
        const said = `${error.name} ${error.message} ${(error as NodeJS.ErrnoException).code}`;
        if (TURNED_AWAY.test(said) || !AWAY.test(said)) return false;
        waiting = `Waiting for ${name}: ${causeOf(error)}`;
        logger.warn(waiting);
        return true;
      },
    });
  } catch (error) {
    throw wrongSetting(`${name} cannot be used (${causeOf(error as Error)}); check ${settings}.`);
  } finally {
    end();
  }
}

/** OpenSSL's message is a trace with the reason inside, and a name with several addresses has none. */
function causeOf({ reason, message, code }: NodeJS.ErrnoException & { reason?: string }) {
  return reason ?? (message || code);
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
