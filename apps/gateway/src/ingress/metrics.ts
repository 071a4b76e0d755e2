import { Refusal } from '#refusal';
import { counter } from '#telemetry/metrics';

const calls = counter('door_calls_total', "Calls from outside, by their first answer's status.", [
  'code',
]);

// Prometheus sees no increase in a series that begins above zero.
for (const code of ['OK', 'INTERNAL', 'UNAVAILABLE']) calls.inc({ code }, 0);

/** Counts calls here, since no service sees those that the gateway refuses or cannot deliver. */
export async function countCall<T>(answer: Promise<T>, signal: AbortSignal): Promise<T> {
  try {
    const first = await answer;
    calls.inc({ code: 'OK' });
    return first;
  } catch (error) {
    const code = error instanceof Refusal ? error.code : 'INTERNAL';
    calls.inc({ code: signal.aborted && code !== 'DEADLINE_EXCEEDED' ? 'CANCELLED' : code });
    throw error;
  }
}
