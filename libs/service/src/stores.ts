import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { wrongSetting } from '#settings';
import { type Logger, requireForReadiness } from '#telemetry';

type StoreName = 'Postgres' | 'NATS';

interface Store {
  name: StoreName;
  /** The variables to check if the server refuses the service. */
  settings: string;
}

/** This is less than a probe's usual timeout, so that the probe's answer can name the cause. */
const ANSWER_MS = 2000;

/** Failures that waiting does not cure, although they may look like a broken connection. */
const PERMANENT = /certificate|alert|authorization violation|authentication/i;

/**
 * Failures that pass: network errors, a Postgres that is starting or full, a NATS cluster short of
 * servers.
 */
const TRANSIENT =
  /ECONN|EPIPE|UNREACH|ENOTFOUND|EAI_AGAIN|TIMEOUT|TIMEDOUT|connection refused|terminat|57P03|53300|temporarily unavailable|no suitable peers|offline/i;

/** Waits for a server that is away or still starting. Any other failure, such as a wrong password, is final. */
export async function openWhenUp<T>(
  { name, settings }: Store,
  logger: Logger,
  open: () => Promise<T>,
) {
  let waiting: string | undefined;
  const end = requireForReadiness(() => waiting);
  try {
    return await pRetry(open, {
      retries: Infinity,
      minTimeout: 100,
      maxTimeout: 2000,
      shouldRetry: ({ error }) => {
        const said = `${error.name} ${error.message} ${(error as NodeJS.ErrnoException).code}`;
        if (PERMANENT.test(said) || !TRANSIENT.test(said)) return false;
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

/**
 * OpenSSL's `message` is a trace, so its `reason` is used. A failed connection to several addresses
 * has only a `code`.
 */
function causeOf({ reason, message, code }: NodeJS.ErrnoException & { reason?: string }) {
  return reason ?? (message || code);
}

/** Keeps the process unready while a server does not answer. Returns a function that ends that. */
export function requireAnswers(name: StoreName, store: { answers(): Promise<boolean> }) {
  // Probes share a pending query, so that queries do not pile up at a server that is silent.
  let asked: Promise<boolean> | undefined;
  return requireForReadiness(async () => {
    asked ??= store.answers().finally(() => (asked = undefined));
    const answered = await Promise.race([asked, sleep(ANSWER_MS, false, { ref: false })]);
    return answered ? undefined : `${name} does not answer.`;
  });
}
